//go:build release

package release

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/naysay/naysay/internal/starter"
)

func testWorkflows(t *testing.T, naysay string) {
	scripts, _ := filepath.Glob(top + "/action/*.sh")
	run(t, 0, ".", append([]string{"shellcheck", "--external-sources", "--source-path=" + top}, scripts...)...)

	dir := verifier(t)
	commit(t, dir)
	run(t, 0, dir, naysay, "init", "--ci")
	workflows := map[string]string{"init": read(t, filepath.Join(dir, starter.WorkflowPath)), "example": read(t, top+"/examples/cluster/github-matrix.yml")}
	holds(t, workflows["init"], "naysay@v1.2.3")
	workflows["manual"] = regexp.MustCompile("(?s)```yaml\n(on: .*?)```").FindStringSubmatch(read(t, top+"/docs/ci.md"))[1]

	// One project for each package manager, in a folder whose name must stay text.
	const odd = "a \"b\" $(c) ${{ secrets.no such }}"
	var survey starter.Survey
	for language, files := range map[string][]string{
		"go":         {"go.mod"},
		"python":     {"uv.lock", "poetry.lock", "pdm.lock", "Pipfile", "requirements.txt"},
		"javascript": {"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "package.json"},
	} {
		for _, name := range files {
			write(t, filepath.Join(dir, odd, name, name), "")
			write(t, filepath.Join(dir, odd, name, "package.json"), `{"packageManager": "`+map[string]string{"yarn.lock": "yarn@4.0.0"}[name]+`"}`)
			write(t, filepath.Join(dir, odd, name, "pyproject.toml"), "project.optional-dependencies.test = []\ndependency-groups.dev = []")
			survey.Projects = append(survey.Projects, starter.Project{Language: language, Dir: name, Toolchain: "3.12"})
		}
	}
	for name, shards := range map[string]int{"single": 1, "sharded": 4} {
		text, err := starter.Workflow{Top: dir, Dir: odd, Shards: shards}.Render(survey)
		if err != nil {
			t.Fatal(err)
		}
		workflows[name] = string(text)
	}

	// actionlint checks the inputs and outputs of an action only if that is local.
	write(t, dir+"/action.yml", read(t, top+"/action.yml"))
	for name, text := range workflows {
		write(t, dir+"/.github/workflows/"+name+".yml", text)
		write(t, dir+"/.github/workflows/"+name+"-local.yml", regexp.MustCompile(`naysay/naysay@\S+`).ReplaceAllString(text, "./"))
	}
	run(t, 0, dir, "actionlint")

	write(t, dir+"/.github/workflows/control.yml", "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - run: rm $1\n      - uses: ./\n        with: {dif: main}\n")
	complaints := run(t, 1, dir, "actionlint", ".github/workflows/control.yml")
	holds(t, complaints, `input "dif" is not defined`)
	holds(t, complaints, "SC2086")
}
