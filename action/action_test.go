package action

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

type with = map[string]string

// folder would do harm if a shell read it.
const folder = `a $(touch b) "c"`

// checkout returns a repository that has examples/verifier in folder.
func checkout(t *testing.T) string {
	dir := t.TempDir()
	git := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm start")
	git.Dir = dir
	if err := errors.Join(os.CopyFS(filepath.Join(dir, folder), os.DirFS("../examples/verifier")), git.Run()); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestNoExpressionReachesAShell(t *testing.T) {
	for _, step := range manifest.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			t.Errorf("the step %s runs %s", step.ID, step.Run)
		}
		if step.ID != "comment" && strings.Contains(fmt.Sprint(step.Env), "token") {
			t.Errorf("the step %s gets the token", step.ID)
		}
	}
}

func TestSweep(t *testing.T) {
	testtree.Long(t)
	dir := checkout(t)
	j := use(t, dir, with{"working-directory": folder, "reports": "sarif, junit\nstryker", "patterns": " verify.go\r\n\n"})
	j.want(1, "failed", "::error file="+folder+"/verify.go,line=30")
	if got := j.output("caught") + "/" + j.output("scored") + " " + j.output("score"); !strings.HasPrefix(got, "2/6 0.333") || !strings.Contains(j.summary, "❌") {
		t.Errorf("the score is %s, and the summary %s", got, j.summary)
	}
	if !regexp.MustCompile(`(?s)^::stop-commands::\w+\n.*bad signature.*\n::\w{32}::\n::notice`).MatchString(j.log) {
		t.Errorf("the runner would obey what the source says:\n%s", j.log)
	}
	for _, name := range []string{"result.json", "report.md", "report.sarif", "junit.xml", "stryker.json"} {
		if _, err := os.Stat(filepath.Join(j.output("reports"), name)); err != nil {
			t.Error(err)
		}
	}
	if changes, err := exec.Command("git", "-C", dir, "status", "--porcelain").Output(); err != nil || len(changes) > 0 {
		t.Errorf("the workspace has changed: %s %v", changes, err)
	}

	j = use(t, dir, with{"working-directory": folder, "patterns": "verify.go", "min-score": "0.3", "annotations": "false", "summary": "false"}).want(0, "passed")
	if j.summary != "" || strings.Contains(j.log, "::warning") {
		t.Errorf("it was to keep quiet:\n%s%s", j.summary, j.log)
	}
	if j = use(t, dir, with{"working-directory": folder, "diff": "HEAD"}).want(0, "passed"); j.output("scored") != "0" || j.output("score") != "" {
		t.Errorf("0 of %s has the score %s", j.output("scored"), j.output("score"))
	}
}

func TestTheNextRunStartsFromTheLastOnesVerdicts(t *testing.T) {
	testtree.Long(t)
	caches := t.TempDir()
	run := func(cache string) *job {
		j := newJob(t, checkout(t), with{"working-directory": folder, "cache": cache}, "NAYSAY_CACHE=", "GITHUB_RUN_ID="+rand.Text())
		j.contexts["steps.build.outputs.program"], j.caches = built(t), caches
		if cache != "true" {
			j.env = append(j.env, "NAYSAY_CACHE="+t.TempDir())
		}
		return j.steps("cache restore run save")
	}
	for i, cache := range []string{"true", "true", "false"} {
		if j := run(cache).want(1, "failed"); strings.Contains(j.log, "cached verdicts and 0 test runs") != (i == 1) {
			t.Errorf("run %d:\n%s", i, j.log)
		}
	}
	if entries, _ := os.ReadDir(caches); len(entries) != 2 {
		t.Errorf("GitHub's cache has %v, want two entries", entries)
	}
	run("no").want(2, "", `cache cannot be "no"`)
}

func TestAnInvalidRunHasNoScore(t *testing.T) {
	testtree.Long(t)
	dir, inputs := checkout(t), with{"working-directory": folder, "args": "--\n-run\nNo Such Test"}
	j := use(t, dir, inputs).want(3, "invalid", "::error title=naysay%3A invalid run")
	if j.output("reason") != "no-tests" || j.output("score")+j.output("caught") != "" || !strings.Contains(j.summary, "no score") {
		t.Errorf("got %v, and the summary %s", j.contexts, j.summary)
	}
	inputs["shard"] = "1/2"
	use(t, dir, inputs).want(3, "invalid", "shard 1/2 fails the sweep")
}

func TestShards(t *testing.T) {
	testtree.Long(t)
	dir, shards := checkout(t), t.TempDir()
	merge := with{"working-directory": folder, "merge": shards}
	use(t, dir, merge).want(3, "invalid", "holds no shard's result")
	for _, shard := range []string{"1/2", "2/2"} {
		j := use(t, dir, with{"working-directory": folder, "shard": shard, "min-score": "0.5", "comment": "true"}).want(0, "pending", "only the merge judges")
		if j.summary+j.output("score") != "" {
			t.Errorf("a shard has the score %s, and the summary %s", j.output("score"), j.summary)
		}
		if err := os.CopyFS(filepath.Join(shards, shard[:1]), os.DirFS(j.output("reports"))); err != nil {
			t.Fatal(err)
		}
		if shard == "1/2" {
			use(t, dir, merge).want(3, "invalid", "missing: 2/2")
		}
	}
	if j := use(t, dir, merge).want(1, "failed", "::error file="); j.output("caught")+"/"+j.output("scored") != "2/6" {
		t.Errorf("got %v", j.contexts)
	}
	if j := use(t, dir, with{"working-directory": folder, "shard": "1/2"}).want(1, "failed", "shard 1/2 fails the sweep"); j.output("result") == "" {
		t.Error("a shard that fails keeps its result from the merge")
	}
	use(t, dir, with{"working-directory": folder, "shard": "50/50"}).want(0, "pending", "no-mutants")
	use(t, dir, with{"working-directory": folder, "args": "--shard=50/50"}).want(2, "", "args cannot hold --shard")
}

func TestWrongInputs(t *testing.T) {
	testtree.Long(t)
	for _, c := range []struct {
		inputs        with
		outcome, want string
	}{
		{with{"comment": "yes\n::error::100%"}, "", `cannot be "yes%0A::error::100%25"%0Ahint: write true or false`},
		{with{"merge": "shards", "ops": "all"}, "", "merge takes no shard"},
		{with{"patterns": "--min-score=0"}, "", "looks like a flag"},
		{with{"reports": "pdf"}, "", `unknown format "pdf"`},
		{with{"ops": "$(false) x"}, "invalid", `unknown operator "$(false) x"`},
		{with{"args": "--help"}, "invalid", "naysay wrote no result, and exited 0"},
	} {
		use(t, t.TempDir(), c.inputs).want(2, c.outcome, c.want)
	}
}

// only returns a PATH that has just these programs.
func only(t *testing.T, programs ...string) string {
	dir := t.TempDir()
	for _, name := range programs {
		path, err := exec.LookPath(name)
		if err := errors.Join(err, os.Symlink(path, filepath.Join(dir, name))); err != nil {
			t.Fatal(err)
		}
	}
	return "PATH=" + dir
}

func TestWrongRunners(t *testing.T) {
	testtree.Long(t)
	newJob(t, t.TempDir(), nil, "RUNNER_OS=Windows").steps("build").want(2, "", "does not sweep on Windows")
	newJob(t, t.TempDir(), nil, only(t, "bash", "mktemp")).steps("build").want(2, "", "needs Go 1.21 or later")
	newJob(t, t.TempDir(), nil, only(t, "bash")).steps("run").want(2, "", "the action needs jq")
}

func TestTheToolCacheStandsInForAnOldGo(t *testing.T) {
	testtree.Long(t)
	cache := t.TempDir()
	for _, version := range []string{"1.20.1", "1.22.0"} {
		bin := filepath.Join(cache, "go", version, "x64", "bin")
		script := "#!/bin/sh\necho go version go" + version + " $GOTOOLCHAIN\n[ $1 = version ] || exit 7\n"
		if err := errors.Join(os.MkdirAll(bin, 0o755), os.WriteFile(filepath.Join(bin, "go"), []byte(script), 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	path := only(t, "bash", "mktemp") + ":" + filepath.Join(cache, "go/1.20.1/x64/bin")
	newJob(t, t.TempDir(), nil, path, "RUNNER_TOOL_CACHE="+cache).steps("build").want(7, "", "go1.22.0 auto")
}
