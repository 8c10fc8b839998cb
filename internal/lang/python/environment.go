package python

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// A place is where a project is: dir is its folder in the user's checkout, and top that of the config.
type place struct {
	ctx      context.Context
	procs    *proc.Family
	dir, top string
}

// environments lists the ways to find a project's environment, in order. Each returns its folder, or "".
var environments = []struct {
	name string
	find func(place) string
}{
	{"the active virtual environment", func(place) string { return os.Getenv("VIRTUAL_ENV") }},
	{"PDM's environment", place.pdm},
	{"uv's environment", place.uv},
	{"the project's environment", place.inProject},
	{"Poetry's environment", place.poetry},
	{"Hatch's environment", place.hatch},
	{"the active conda environment", activeConda},
	{"the conda environment of environment.yml", place.conda},
	// Such an environment is often for something else, such as building the documentation.
	{"an environment in the project", place.anyInProject},
}

// findInterpreter returns the config's interpreter, or else that of the first environment found, or else PATH's.
func findInterpreter(ctx context.Context, o lang.Options, root string) (python *interpreter, err error) {
	top := o.WorkTree(o.Config.Root)
	found := func(program, origin string) (*interpreter, error) {
		if python, err = inspect(ctx, o, program, root); err == nil {
			python.origin = origin
		}
		return python, err
	}
	if chosen := o.Config.Python.Interpreter; chosen != "" {
		program, err := detector.Resolve(chosen, top, nil)
		if err != nil {
			return nil, mutant.Invalidf(mutant.ToolFailed, "%s: %v", o.Config.Python.InterpreterPlace, err).WithHint("install it, or correct the path")
		}
		return found(program, config.FileName)
	}
	for _, e := range environments {
		dir := e.find(place{ctx, o.Procs, o.WorkTree(root), top})
		if dir == "" {
			continue
		}
		for _, name := range []string{"bin/python", "Scripts/python.exe", "python.exe"} {
			if program, err := detector.Resolve(filepath.Join(dir, name), top, nil); err == nil {
				return found(program, e.name)
			}
		}
		// Do not fall back to another Python, which would lack the packages, or have other versions of them.
		return nil, mutant.Invalidf(mutant.ToolFailed, "the virtual environment %s has no working python", dir).
			WithHint("make it again, as with `python3 -m venv`, and install the project's dependencies in it")
	}
	for _, name := range []string{"python3", "python"} {
		if program, err := detector.Resolve(name, top, nil); err == nil {
			return found(program, "PATH")
		}
	}
	return nil, mutant.Invalidf(mutant.ToolFailed, "neither python3 nor python is on PATH").
		WithHint("install Python 3.8 or later, or name one as interpreter under [python] in %s; --lang leaves Python out", config.FileName)
}

// upTo returns the project's folder and those above it, as far as top.
func (p place) upTo(top string) (dirs []string) {
	for dir := p.dir; fspath.Within(top, dir) && !slices.Contains(dirs, dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}

// nearest returns the first answer that find gives for the project's folder or one above it.
func (p place) nearest(find func(dir string) string) string {
	for _, dir := range p.upTo(p.top) {
		if found := find(dir); found != "" {
			return found
		}
	}
	return ""
}

func read(path string) string {
	content, _ := os.ReadFile(path) // a missing file says nothing
	return string(textfile.Decode(content))
}

// ifEnvironment returns dir if that is a virtual environment, or one of conda's with Python in it. Otherwise it returns "".
func ifEnvironment(dir string) string {
	has := func(name string) bool { return fspath.Exists(filepath.Join(dir, name)) }
	if has("pyvenv.cfg") || has("conda-meta") && (has("bin/python") || has("python.exe")) {
		return dir
	}
	return ""
}

// firstEnvironment returns the first of some folders in dir that is an environment, or "".
func firstEnvironment(dir string, names ...string) (found string) {
	for _, name := range names {
		found = cmp.Or(found, ifEnvironment(filepath.Join(dir, name)))
	}
	return found
}

// inProject looks under the names that are usual for a project's own environment.
func (p place) inProject() string {
	return p.nearest(func(dir string) string { return firstEnvironment(dir, ".venv", "venv", ".pixi/envs/default") })
}

// anyInProject takes an environment of any name, but prefers one whose name gives it no other purpose.
func (p place) anyInProject() string {
	return p.nearest(func(dir string) string {
		names := []string{"env", ".env"}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		return firstEnvironment(dir, names...)
	})
}

// pdm reads the file in which PDM keeps the path of the chosen interpreter.
func (p place) pdm() string {
	return p.nearest(func(dir string) string {
		if program := strings.TrimSpace(read(filepath.Join(dir, ".pdm-python"))); filepath.IsAbs(program) {
			return ifEnvironment(filepath.Dir(filepath.Dir(program)))
		}
		return ""
	})
}

// uv looks beside the lock. A workspace has one lock and one environment, above all its members, and perhaps above
// the config too.
func (p place) uv() string {
	for _, dir := range p.upTo(filepath.VolumeName(p.dir) + string(filepath.Separator)) {
		isWorkspace := strings.Contains(read(filepath.Join(dir, "pyproject.toml")), "[tool.uv.workspace]")
		if fspath.Exists(filepath.Join(dir, "uv.lock")) && (dir == p.dir || isWorkspace) {
			name := cmp.Or(os.Getenv("UV_PROJECT_ENVIRONMENT"), ".venv")
			if !filepath.IsAbs(name) {
				name = filepath.Join(dir, name)
			}
			return ifEnvironment(name)
		}
		// A folder with an environment of its own is not a member, or is not used as one.
		if ifEnvironment(filepath.Join(dir, ".venv")) != "" || fspath.Exists(filepath.Join(dir, ".git")) {
			break
		}
	}
	return ""
}

// poetry asks Poetry, whose own settings say where it keeps environments.
func (p place) poetry() string {
	return p.nearest(func(dir string) string {
		if !fspath.Exists(filepath.Join(dir, "poetry.lock")) && !strings.Contains(read(filepath.Join(dir, "pyproject.toml")), "[tool.poetry") {
			return ""
		}
		out, err := p.procs.Output(p.ctx, proc.Command{Args: []string{"poetry", "--no-plugins", "env", "info", "--path"}, Dir: dir})
		if path := strings.TrimSpace(string(out)); err == nil && filepath.IsAbs(path) {
			return ifEnvironment(path)
		}
		return ""
	})
}

// hatch looks where Hatch keeps a project's environments, under a digest of its path. Asking Hatch could install
// plug-ins. One that is meant for tests comes before the default one, which has the project's name.
func (p place) hatch() string {
	home, _ := os.UserHomeDir()
	data := filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "hatch")
	if runtime.GOOS == "darwin" {
		data = filepath.Join(home, "Library", "Application Support", "hatch")
	}
	data = cmp.Or(os.Getenv("HATCH_DATA_DIR"), data)
	return p.nearest(func(dir string) (found string) {
		sum := sha256.Sum256([]byte(dir))
		all, _ := config.Glob(data, "env/virtual/*/"+base64.URLEncoding.EncodeToString(sum[:])[:8]+"/*/pyvenv.cfg")
		for _, path := range all {
			parts := strings.Split(filepath.ToSlash(path), "/")
			project, name := parts[2], parts[4]
			if strings.HasPrefix(strings.TrimPrefix(name, "hatch-"), "test") || name == project && found == "" {
				found = filepath.Join(data, filepath.Dir(path))
			}
		}
		return found
	})
}

// activeConda passes over the base environment, which conda activates in every shell.
func activeConda(place) string {
	if prefix := os.Getenv("CONDA_PREFIX"); prefix != "" && os.Getenv("CONDA_DEFAULT_ENV") != "base" {
		return ifEnvironment(prefix)
	}
	return ""
}

var condaName = regexp.MustCompile(`(?m)^name: *["']?([^\s"'#]+)`)

// conda looks the environment's name up in the list that conda, mamba and micromamba all keep.
func (p place) conda() string {
	home, _ := os.UserHomeDir()
	return p.nearest(func(dir string) (found string) {
		match := condaName.FindStringSubmatch(read(filepath.Join(dir, "environment.yml")) + "\n" + read(filepath.Join(dir, "environment.yaml")))
		for line := range strings.Lines(read(filepath.Join(home, ".conda", "environments.txt"))) {
			if path := strings.TrimSpace(line); match != nil && filepath.Base(path) == match[1] {
				found = cmp.Or(found, ifEnvironment(path))
			}
		}
		return found
	})
}
