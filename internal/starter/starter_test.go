package starter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
)

const odd = "a \"b\" 'c' #d: $(e)\n[f]\x1b\u2028é"

func wantMistake(t *testing.T, err error, text string) {
	t.Helper()
	if mistake, ok := errors.AsType[*usage.Error](err); !ok || !strings.Contains(mistake.Message, text) || mistake.Hint == "" {
		t.Errorf("got %v, want %q and a hint", err, text)
	}
}

func TestQuotedTextStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		var fromTOML, fromYAML struct{ Key string }
		err := errors.Join(toml.Unmarshal([]byte("key = "+quote(text)), &fromTOML), yaml.Unmarshal([]byte("key: "+quote(text)), &fromYAML))
		if err != nil || fromTOML.Key != text || fromYAML.Key != text {
			t.Fatalf("got %q and %q: %v", fromTOML.Key, fromYAML.Key, err)
		}
	})
}

func TestTheConfigLoadsWithItsCommentsOffAndOn(t *testing.T) {
	const script = `a "b" #c [d].sh`
	text := string(Config(Survey{
		Projects: []Project{{Language: "python", Runner: "pytest"}, {Language: "javascript", Build: []string{"npm", odd}}},
		Optional: []Optional{{Path: script}, {Path: odd}, {Path: "\xff.sh"}, {Path: `a\b.sh`}},
	}, ""))
	c, err := config.Load(testtree.Write(t, map[string]string{config.FileName: text}))
	if err != nil || len(c.Sweep.Include)+len(c.JavaScript.Build) > 0 || strings.Count(text, "\n") > 30 {
		t.Fatalf("%v:\n%s", err, text)
	}
	text = regexp.MustCompile(`(?m)^# (\w+ = )`).ReplaceAllString(text, "$1")
	c, err = config.Load(testtree.Write(t, map[string]string{config.FileName: text}))
	if err != nil || !slices.Equal(c.Sweep.Include, []string{script}) || !slices.Equal(c.JavaScript.Build, []string{"npm", odd}) || c.Python.Runner != "pytest" {
		t.Fatalf("%v:\n%s", err, text)
	}
}

func TestASkipStaysTextInTheConfigAndTheWorkflow(t *testing.T) {
	const skip = `^it's "a" #b: \[%s\]${{ x }}$`
	c, err := config.Load(testtree.Write(t, map[string]string{config.FileName: string(Config(Survey{}, skip))}))
	if err != nil || c.Sweep.Skip != skip {
		t.Errorf("got %+v, %v", c, err)
	}
	for ratchet, first := range map[bool]string{true: "--ratchet\n", false: ""} {
		text, err := Workflow{Top: t.TempDir(), Dir: ".", Ratchet: ratchet, Skip: skip}.Render(Survey{})
		var workflow struct {
			Jobs map[string]struct {
				Steps []struct{ With map[string]string }
			}
		}
		if err := errors.Join(err, yaml.Unmarshal(text, &workflow)); err != nil {
			t.Fatal(err)
		}
		if got := workflow.Jobs["naysay"].Steps[1].With["args"]; got != first+`--skip=^it's "a" #b: \[%s\]${{ '${{' }} x }}$` {
			t.Errorf("got %q", got)
		}
	}
}

func TestASkipThatAWorkflowWouldLoseIsRefused(t *testing.T) {
	for _, skip := range []string{"a\n--min-score=0", "a "} {
		_, err := Init(t.Context(), session.Request{Dir: t.TempDir(), Skip: skip}, InitOptions{})
		wantMistake(t, err, "has a control character or ends in a space")
	}
}

func TestTheNextStepKeepsTheWorkflowsFlags(t *testing.T) {
	const again = "naysay init --ci --force --shards 2"
	red := func(hint string) *mutant.Invalid { return &mutant.Invalid{Reason: mutant.BaselineRed, Hint: hint} }
	for want, invalid := range map[string]*mutant.Invalid{
		again + ` --skip 'a b|^it'\''s$'`:    red(`leave it out with --skip 'a b|^it'\''s$'; or 'else'`),
		again + " --skip 'a b'":              red("leave it out with --skip '\x1b'"),
		"naysay pin --uncaught --skip 'a b'": {Reason: mutant.PopulationShrank},
	} {
		if got := (&Ratchet{Invalid: invalid}).steps(Workflow{Shards: 2, Skip: "a b"}); got[0].Command != want {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestManyFilesAreNamedByTheirFolders(t *testing.T) {
	files := []Optional{{Path: "run.sh"}}
	for i := range 20 {
		files = append(files, Optional{Path: fmt.Sprintf("db/%d.sql", i)})
	}
	if got := includes(files); !slices.Equal(got, []string{"db", "run.sh"}) {
		t.Errorf("got %q", got)
	}
}

func TestAFileThatAppearsMeanwhileIsNotReplaced(t *testing.T) {
	path := filepath.Join(testtree.Write(t, map[string]string{"f": "mine"}), "f")
	wantMistake(t, File{"f", Created}.Save(path, []byte("ours")), "f exists already")
	if content, _ := os.ReadFile(path); string(content) != "mine" {
		t.Errorf("it holds %q", content)
	}
}

func TestAnInterruptedSweepLeavesNoWorkflow(t *testing.T) {
	ctx, interrupt := context.WithCancelCause(t.Context())
	cause := errors.New("interrupted")
	interrupt(cause)
	path := filepath.Join(t.TempDir(), "naysay.yml")
	p := &plan{workflow: &Workflow{Dir: "."}, workflowFile: draft{File{"naysay.yml", Created}, path}}
	err := p.writeWorkflow(ctx, &Result{Ratchet: &Ratchet{}})
	if _, absent := os.Stat(path); !errors.Is(err, cause) || absent == nil {
		t.Errorf("got %v and %v", err, absent)
	}
}

func TestTheTextHoldsNoControlCharacter(t *testing.T) {
	r := Result{Survey: Survey{Projects: []Project{{Dir: odd, Toolchain: "go"}}, Optional: []Optional{{Language: "sql", Path: odd}}, LeftOut: []string{odd}}, Files: []File{{Path: odd}}}
	if r.Next = NextSteps(r.Survey, nil, nil); strings.Count(r.Text(), `\n[f]\x1b`) != 5 {
		t.Errorf("got %s", r.Text())
	}
}

func TestSetUp(t *testing.T) {
	const extras = "[project]\nname = 'a'\noptional-dependencies = {dev = [], tests = [], '$(x)' = []}\n[dependency-groups]\ndev = []"
	for _, c := range []struct {
		language string
		files    map[string]string
		want     string
	}{
		{"go", map[string]string{"go.mod": "module a\n\ngo 1.25.1\r\n"}, `go-version-file: "sub/go.mod"`},
		{"go", map[string]string{"go.mod": "module a\n\ngo 1.13\n"}, `go-version: "stable"`},
		{"python", map[string]string{"../.python-version": ""}, `python-version-file: ".python-version"`},
		{"python", map[string]string{"requirements.txt": ""}, `"3.12" - run: python -m pip install -r requirements.txt pytest working-directory: "sub"`},
		{"python", map[string]string{"pyproject.toml": extras}, "pip install --group dev -e '.[tests]' pytest"},
		{"python", map[string]string{"pyproject.toml": extras, "uv.lock": ""}, "pipx install uv - run: uv sync --locked --extra tests --group dev"},
		{"python", map[string]string{"poetry.lock": ""}, "IN_PROJECT=true poetry install"},
		{"python", map[string]string{"pdm.lock": ""}, "pdm install"},
		{"python", map[string]string{"Pipfile": ""}, "pipenv install --dev"},
		{"javascript", map[string]string{"package.json": "{}", "package-lock.json": ""}, `node-version: "22" package-manager-cache: false # it fails without a lock file at the top - run: npm ci working-directory: "sub"`},
		{"javascript", map[string]string{".nvmrc": ""}, `node-version-file: "sub/.nvmrc" package-manager-cache: false`},
		{"javascript", map[string]string{"package.json": "\ufeff" + `{"packageManager": "pnpm@10.0.0"}`}, "corepack enable - run: pnpm install"},
		{"javascript", map[string]string{"package.json": "{}", "pnpm-lock.yaml": ""}, "--global pnpm - run: pnpm install"},
		{"javascript", map[string]string{"package.json": "{}", "yarn.lock": ""}, "yarn install --frozen-lockfile"},
		{"javascript", map[string]string{"package.json": "{}", "yarn.lock": "", ".yarnrc.yml": ""}, "corepack enable - run: yarn install"},
		{"javascript", map[string]string{"package.json": "{}", "bun.lock": ""}, "bun install"},
	} {
		files := map[string]string{}
		for name, text := range c.files {
			files["sub/"+name] = text
		}
		project := Project{Language: c.language, Dir: ".", Runner: "pytest", Toolchain: map[string]string{"python": "python3.12.1", "javascript": "node22.3.1"}[c.language]}
		text, err := Workflow{Top: testtree.Write(t, files), Dir: "sub"}.Render(Survey{Projects: []Project{project}})
		if err := errors.Join(err, yaml.Unmarshal(text, new(any))); err != nil || !strings.Contains(strings.Join(strings.Fields(string(text)), " "), c.want) {
			t.Errorf("want %s: %v\n%s", c.want, err, text)
		}
	}
}

func TestAUVWorkspaceIsInstalledOnceAtItsRoot(t *testing.T) {
	top := repository(testtree.Write(t, map[string]string{
		"ws/uv.lock":                     "",
		"ws/pyproject.toml":              "[project]\nname = 'all'\n[dependency-groups]\ndev = []\n[tool.uv.workspace]\nmembers = ['packages/*']\nexclude = ['packages/old']",
		"ws/packages/a/pyproject.toml":   "[project]\nname = 'a'\noptional-dependencies = {test = []}\n[dependency-groups]\ndev = []",
		"ws/packages/b/pyproject.toml":   "[project]\nname = 'b'\n[dependency-groups]\ntests = []",
		"ws/packages/old/pyproject.toml": "[project]\nname = 'old'\n[dependency-groups]\ntesting = []",
		"ws/example/setup.py":            "",
		"one/uv.lock":                    "",
		"one/pyproject.toml":             "[project]\nname = 'one'",
		"one/sub/pyproject.toml":         "[project]\nname = 'sub'",
	}))
	sync := step{Run: "uv sync --locked --all-packages --extra test --group dev --group tests", Dir: "ws"}
	for dir, want := range map[string]step{
		"ws": sync, "ws/packages/a": sync, "ws/packages/b/scripts": sync,
		"ws/packages/old": {Run: "python -m pip install --group testing -e .", Dir: "ws/packages/old"},
		"ws/example":      {Run: "python -m pip install -e .", Dir: "ws/example"},
		"one/sub":         {Run: "python -m pip install -e .", Dir: "one/sub"},
	} {
		if got := top.installPython(Project{Dir: dir}); got[len(got)-1] != want {
			t.Errorf("%s: got %+v, want %+v", dir, got, want)
		}
	}
}

func TestShardsAreMergedWhateverBecameOfThem(t *testing.T) {
	text, err := Workflow{Top: t.TempDir(), Dir: odd + "${{ secrets.KEY }}", Shards: 3}.Render(Survey{})
	var workflow struct {
		Jobs map[string]struct {
			If, Needs string
			Strategy  struct{ Matrix struct{ Shard []int } }
			Steps     []struct{ With map[string]string }
		}
	}
	if err := errors.Join(err, yaml.Unmarshal(text, &workflow)); err != nil {
		t.Fatal(err)
	}
	shard, merge := workflow.Jobs["shard"], workflow.Jobs["naysay"]
	if !slices.Equal(shard.Strategy.Matrix.Shard, []int{1, 2, 3}) || merge.If != "${{ always() }}" || merge.Needs != "shard" {
		t.Errorf("got\n%s", text)
	}
	for _, with := range []map[string]string{shard.Steps[1].With, merge.Steps[2].With} {
		if got := with["working-directory"]; got != odd+"${{ '${{' }} secrets.KEY }}" {
			t.Errorf("the folder is %q", got)
		}
	}
}

func TestFoldersThatAWorkflowCannotName(t *testing.T) {
	for dir, want := range map[string]string{"\xff": "is not UTF-8", "../..": "lies outside the repository"} {
		_, err := Workflow{Top: t.TempDir(), Dir: "sub"}.Render(Survey{Projects: []Project{{Language: "go", Dir: dir}}})
		wantMistake(t, err, want)
	}
}

func TestOnlyAReleaseIsPinned(t *testing.T) {
	for version, want := range map[string]string{
		"v1.2.3": "v1.2.3", "v1.2.3+dirty": "main", "v0.0.0-20260102030405-0123456789ab": "main", "v1.2.3-SNAPSHOT-0123456": "main", "(devel)": "main", "": "main",
	} {
		if got := (Workflow{Version: version}).ref(); got != want {
			t.Errorf("%q: got %s, want %s", version, got, want)
		}
	}
}

// firstOnNode24 has the first major version of each action whose action.yml says "using: node24".
var firstOnNode24 = map[string]int{
	"checkout": 5, "cache/restore": 5, "cache/save": 5, "setup-go": 6, "setup-python": 6, "setup-node": 5, "upload-artifact": 6, "download-artifact": 7,
}

func TestNoActionRunsOnNode20(t *testing.T) {
	text, err := Workflow{Top: t.TempDir(), Dir: ".", Shards: 2}.Render(Survey{Projects: []Project{{Language: "go"}, {Language: "python"}, {Language: "javascript"}}})
	for _, name := range []string{"action.yml", "docs/ci.md", "examples/cluster/github-matrix.yml"} {
		content, unread := os.ReadFile(filepath.Join(testtree.Repository, name))
		text, err = append(text, content...), errors.Join(err, unread)
	}
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, use := range regexp.MustCompile(`uses: actions/(\S+)@v(\d+)`).FindAllStringSubmatch(string(text), -1) {
		major, _ := strconv.Atoi(use[2])
		if seen[use[1]] = true; firstOnNode24[use[1]] == 0 || major < firstOnNode24[use[1]] {
			t.Errorf("%s is not known to run on Node 24", use[0])
		}
	}
	if len(seen) != len(firstOnNode24) {
		t.Errorf("found only %v", seen)
	}
}
