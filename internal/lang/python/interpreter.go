package python

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/python/finder"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/usage"
)

//go:embed script/*.py
var scripts embed.FS

func script(name string) string {
	content, _ := scripts.ReadFile("script/_naysay_" + name + ".py")
	return string(content)
}

// An interpreter describes the user's Python. _naysay_inspect.py prints its fields.
type interpreter struct {
	Version string
	Old     bool
	// Base is what Executable links to.
	Executable, Base        string
	Prefix, Stdlib, Scripts string
	Virtual, Pytest         bool
	// Sites has the folders of its installed packages, in the order of the search.
	Sites []string

	// origin says how it was found.
	origin string
}

// inspect has an interpreter describe itself. It runs in the project's folder, since a version manager such
// as pyenv chooses by that.
func inspect(ctx context.Context, o lang.Options, program, root string) (*interpreter, error) {
	// Python puts a script's folder first on the import path. An empty one cannot hide a standard module.
	path := filepath.Join(o.NewFolder(), "describe.py")
	if err := o.Scratch.WriteFile(path, []byte(script("inspect")), 0o644); err != nil {
		return nil, err
	}
	out, err := o.Procs.Output(ctx, proc.Command{Args: []string{program, "-B", path}, Dir: root})
	python := &interpreter{}
	if err == nil {
		// A .pth file may have printed first.
		lines := strings.Split(strings.TrimSpace(string(out)), "\n")
		err = json.Unmarshal([]byte(lines[len(lines)-1]), python)
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, mutant.Invalidf(mutant.ToolFailed, "%s does not work as Python", program).WithHint("install Python 3.8 or later").WithOutput(err.Error())
	case python.Old:
		return nil, mutant.Invalidf(mutant.ToolFailed, "%s is Python %s", program, python.Version).WithHint("install Python 3.8 or later, and put it first on PATH")
	}
	return python, nil
}

// madeByUV matches the line that uv writes in pyvenv.cfg.
var madeByUV = regexp.MustCompile(`(?m)^uv *=`)

// howToGetPytest returns the hint for an interpreter that lacks pytest.
func (python *interpreter) howToGetPytest() string {
	if proc.IsToolEnvironment(python.Prefix) {
		return "that environment is only for naysay itself: activate the project's, or make one in .venv and install pytest there"
	}
	program := usage.ShellWord(python.Executable)
	command := program + " -m pip install pytest"
	if madeByUV.MatchString(read(filepath.Join(python.Prefix, "pyvenv.cfg"))) {
		command = "uv pip install --python " + program + " pytest" // uv puts no pip in an environment
	}
	return "install it with `" + command + "`, or activate the project's virtual environment"
}

// compile returns the complaint about each source that Python rejects, by its index.
func (python *interpreter) compile(ctx context.Context, stage *lang.Stage, sources [][]byte) (complaints map[int]string, err error) {
	err = python.ask(ctx, stage, "compile", sources, &complaints)
	return complaints, err
}

// ask writes the sources to a folder as files 0, 1 and so on, runs a script on it, and decodes the script's
// JSON.
func (python *interpreter) ask(ctx context.Context, stage *lang.Stage, name string, sources [][]byte, answer any) error {
	dir := stage.NewPath("c")
	defer os.RemoveAll(dir)
	err := os.Mkdir(dir, 0o700)
	for i, source := range sources {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, strconv.Itoa(i)), source, 0o600))
	}
	if err != nil {
		return err
	}
	out, err := stage.Procs.Output(ctx, proc.Command{Args: []string{python.Executable, "-I", "-S", "-B", "-c", script(name), dir}})
	if err != nil {
		return err
	}
	return json.Unmarshal(out, answer)
}

// parses implements [lang.Language.Parses] for edits that the user wrote. The finder's own edits are always
// valid.
func parses(ctx context.Context, stage *lang.Stage, m int) (string, error) {
	path := stage.PathOf(m)
	if stage.Mutants[m].Language == name || !isPython(path) && !isScript(path) {
		return "", nil
	}
	python, err := findInterpreter(ctx, stage.Options, filepath.Dir(path))
	if err != nil {
		return "", err
	}
	before, _ := os.ReadFile(path)
	after, err := stage.Edited(m, trial.Plain)
	if err != nil {
		return "", err
	}
	complaints, err := python.compile(ctx, stage, [][]byte{before, after})
	if complaints[0] != "" {
		return "", err // it is a template, or for another version
	}
	if complaints[1] != "" || err != nil {
		return complaints[1], err
	}
	var same bool
	if err = python.ask(ctx, stage, "same", [][]byte{before, after}, &same); same {
		return "", mutant.Invalidf(mutant.DeclaredMismatch, "%s: the edit changes only layout or comments, docstrings included", stage.Mutants[m].Place()).
			WithHint("make its replacement do something else")
	}
	return "", err
}

// quote returns a Python literal in ASCII, which suits a file in any encoding.
func quote(text string) string { return strconv.QuoteToASCII(text) }

// setUp writes the scripts that all workspaces share.
func (s *subject) setUp() error {
	err := s.Scratch.WriteFile(filepath.Join(s.temp, "_naysay_expressions.py"), []byte(finder.Expressions), 0o644)
	names, _ := fs.Glob(scripts, "script/*.py")
	for _, name := range names {
		content, _ := scripts.ReadFile(name)
		err = errors.Join(err, s.Scratch.WriteFile(filepath.Join(s.temp, filepath.Base(name)), content, 0o644))
	}
	return err
}

// chooseBytecode chooses the folder for bytecode, which keeps that out of the user's folders. The bytecode of
// installed packages is worth caching. That of the mirrors is not, so a link sends it to a temporary folder.
func (s *subject) chooseBytecode() {
	temporary := filepath.Join(s.Scratch.Shared(), "bytecode")
	if s.bytecode = temporary; s.Scratch.MkdirAll(temporary) != nil {
		return
	}
	// Trials may write anything in the folder, so even below the user's own prefix it is one of naysay's.
	kept := filepath.Join(os.Getenv("PYTHONPYCACHEPREFIX"), "naysay")
	if !filepath.IsAbs(kept) {
		kept = filepath.Join(s.Cache, "bytecode")
	}
	if !filepath.IsAbs(kept) || os.MkdirAll(filepath.Join(kept, filepath.Dir(string(s.Scratch))), 0o700) != nil {
		return
	}
	// What a run reads is recorded by its real path.
	kept, err := fspath.RealPath(kept)
	if err != nil {
		return
	}
	link := filepath.Join(kept, string(s.Scratch))
	if s.bytecode = kept; !fspath.Exists(link) {
		_ = os.Remove(link) // one that a killed run left
		_ = os.Symlink(temporary, link)
	}
}
