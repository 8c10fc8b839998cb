package starter

import (
	"cmp"
	"encoding/json"
	"go/version"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/naysay/naysay/internal/files/textfile"
)

// A step of a workflow either uses an action, with at most one input, or runs a command in a folder. Text
// from the project goes only in Value or Dir, which are quoted, and never in Run.
type step struct {
	Uses, With, Value string
	Run, Dir          string
}

// A repository is the path of a repository's top folder. Its methods take paths relative to that.
type repository string

func (r repository) read(dir, name string) []byte {
	content, _ := os.ReadFile(filepath.Join(string(r), dir, name))
	return textfile.Decode(content)
}

func (r repository) has(dir, name string) bool {
	info, err := os.Stat(filepath.Join(string(r), dir, name))
	return err == nil && !info.IsDir()
}

// nearest returns the path of the first of the names at or above dir, or "".
func (r repository) nearest(dir string, names ...string) string {
	for ; ; dir = path.Dir(dir) {
		if i := slices.IndexFunc(names, func(name string) bool { return r.has(dir, name) }); i >= 0 {
			return path.Join(dir, names[i])
		}
		if dir == "." {
			return ""
		}
	}
}

const setUpNode = "actions/setup-node@v6"

// setUp returns the steps that install the toolchains, and each project's dependencies.
func (r repository) setUp(s Survey) (steps []step) {
	if modules := s.in("go"); len(modules) > 0 {
		steps = append(steps, r.goToolchain(modules))
	}
	for _, language := range []struct {
		name, action, tool string
		files              []string
		install            func(Project) []step
	}{
		{"python", "actions/setup-python@v6", "python", []string{".python-version"}, r.installPython},
		{"javascript", setUpNode, "node", []string{".nvmrc", ".node-version"}, r.installNode},
	} {
		for i, p := range s.in(language.name) {
			if file := r.nearest(p.Dir, language.files...); i == 0 && file != "" {
				steps = append(steps, step{Uses: language.action, With: language.tool + "-version-file", Value: file})
			} else if i == 0 {
				steps = append(steps, step{Uses: language.action, With: language.tool + "-version", Value: series.FindString(p.Toolchain)})
			}
			for _, next := range language.install(p) {
				if !slices.Contains(steps, next) {
					steps = append(steps, next)
				}
			}
		}
	}
	return steps
}

var (
	// series matches the part of a version that the setup actions take: 3.12 for Python, 22 for Node.
	series = regexp.MustCompile(`3\.\d+|\d+`)
	goLine = regexp.MustCompile(`(?m)^\s*go\s+(\S+)`)
)

// recentGo is the oldest "go" line of a go.mod that is taken as the version to install. An older one is
// usually just a library's minimum, so the workflow installs the stable release.
const recentGo = "go1.24"

func (r repository) goToolchain(modules []Project) step {
	chosen, newest := step{Uses: "actions/setup-go@v6", With: "go-version", Value: "stable"}, recentGo
	for _, p := range modules {
		for _, name := range []string{"go.mod", "go.work"} {
			if line := goLine.FindSubmatch(r.read(p.Dir, name)); line != nil && version.Compare("go"+string(line[1]), newest) >= 0 {
				chosen.With, chosen.Value, newest = "go-version-file", path.Join(p.Dir, name), "go"+string(line[1])
			}
		}
	}
	return chosen
}

// A pyproject is what a pyproject.toml says about installing.
type pyproject struct {
	Project struct {
		Name   string
		Extras map[string]any `toml:"optional-dependencies"`
	}
	Groups map[string]any `toml:"dependency-groups"`
	Build  map[string]any `toml:"build-system"`
	Tool   struct {
		UV struct {
			Workspace *struct{ Members, Exclude []string }
		}
	}
}

func (r repository) pyproject(dir string) (manifest pyproject) {
	_ = toml.Unmarshal(r.read(dir, "pyproject.toml"), &manifest) // if it is invalid, the installer will report that
	return manifest
}

// installPython returns the steps that install a project's packages where naysay will look for them: in
// the .venv of the project or of its workspace, or else in the job's Python.
func (r repository) installPython(p Project) []step {
	if root, members := r.uvWorkspace(p.Dir); members != nil {
		return []step{{Run: "pipx install uv", Dir: "."}, {Run: r.syncAll(members), Dir: root}}
	}
	manifest := r.pyproject(p.Dir)
	extra, group := forTests(manifest.Project.Extras), forTests(manifest.Groups)
	option := func(flag, value string) string {
		if value == "" {
			return ""
		}
		return " " + flag + " " + value
	}
	with := func(tool, command string) []step {
		return []step{{Run: "pipx install " + tool, Dir: "."}, {Run: command, Dir: p.Dir}}
	}
	switch {
	case r.has(p.Dir, "uv.lock"):
		return with("uv", "uv sync --locked"+option("--extra", extra)+option("--group", group))
	case r.has(p.Dir, "poetry.lock"):
		return with("poetry", "POETRY_VIRTUALENVS_IN_PROJECT=true poetry install"+option("--extras", extra))
	case r.has(p.Dir, "pdm.lock"):
		return with("pdm", "pdm install --frozen-lockfile"+option("--group", extra))
	case r.has(p.Dir, "Pipfile"):
		return with("pipenv", "PIPENV_VENV_IN_PROJECT=1 pipenv install --dev")
	}
	wanted, steps := option("--group", group), []step(nil)
	if group != "" {
		steps = []step{{Run: "python -m pip install --upgrade pip", Dir: "."}} // --group needs pip 25.1
	}
	if extra != "" {
		wanted += " -e '.[" + extra + "]'"
	} else if manifest.Project.Name != "" || manifest.Build != nil || r.has(p.Dir, "setup.py") {
		wanted += " -e ."
	}
	for _, name := range requirements {
		if r.has(p.Dir, name) {
			wanted += " -r " + name
		}
	}
	if p.Runner == "pytest" {
		wanted += " pytest"
	}
	if wanted == "" {
		return nil
	}
	return append(steps, step{Run: "python -m pip install" + wanted, Dir: p.Dir})
}

var requirements = []string{
	"requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "dev-requirements.txt", "requirements-test.txt", "requirements_test.txt",
	"test-requirements.txt", "requirements/test.txt", "requirements/tests.txt", "tests/requirements.txt",
}

// forTests returns the extra or the group that tests are likeliest to need, or "".
func forTests(table map[string]any) (best string) {
	for _, name := range []string{"test", "tests", "testing", "dev"} {
		if table[name] != nil {
			best = cmp.Or(best, name)
		}
	}
	return best
}

func (r repository) installNode(p Project) []step {
	var manifest struct{ PackageManager string }
	_ = json.Unmarshal(r.read(p.Dir, "package.json"), &manifest) // if it is invalid, the installer will report that
	manager, _, pinned := strings.Cut(manifest.PackageManager, "@")
	with := func(tool, command string) []step {
		return []step{{Run: tool, Dir: "."}, {Run: command, Dir: p.Dir}}
	}
	// Node no longer ships corepack. --force lets it replace the yarn that the runner has installed.
	const corepack = "npm install --global --force corepack && corepack enable"
	switch {
	case !r.has(p.Dir, "package.json"):
		return nil
	case manager == "pnpm" && pinned:
		return with(corepack, "pnpm install")
	case manager == "yarn" && pinned, r.has(p.Dir, "yarn.lock") && r.has(p.Dir, ".yarnrc.yml"):
		return with(corepack, "yarn install")
	case r.has(p.Dir, "package-lock.json"), r.has(p.Dir, "npm-shrinkwrap.json"):
		return []step{{Run: "npm ci", Dir: p.Dir}}
	case r.has(p.Dir, "pnpm-lock.yaml"), r.has(p.Dir, "pnpm-workspace.yaml"):
		return with("npm install --global pnpm", "pnpm install")
	case r.has(p.Dir, "yarn.lock"):
		return []step{{Run: "yarn install --frozen-lockfile", Dir: p.Dir}}
	case r.has(p.Dir, "bun.lock"), r.has(p.Dir, "bun.lockb"):
		return with("npm install --global bun", "bun install --frozen-lockfile")
	}
	// Do not write a lock file, which would show up in --diff.
	return []step{{Run: "npm install --no-package-lock", Dir: p.Dir}}
}
