package python

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang/python/finder"
	"github.com/naysay/naysay/internal/workspace"
)

// Each workspace has a private virtual environment. It uses the user's packages and commands without
// copying them, and adds a .pth file that runs _naysay_site.py at start-up. No interpreter option or
// cleared environment turns that off. So a test's child processes import the mirror's code too, and nothing
// is installed in the user's environment.

// settings are the input of _naysay_site.py.
type settings struct {
	// Root is the user's folder that Mirror is a copy of. Foreign has folders that must not be redirected even
	// if they are inside it, such as site-packages.
	Root, Mirror, Scratch string
	Foreign, Sites        []string
	// Sources are the mirror's folders to import from, and Modules maps module names to its files. Names has
	// the last part of every name that could be the project's, as a quick filter.
	Sources, Names []string
	Modules        map[string]string
	// Bytecode is the folder for .pyc files. Ahead is the result of clockFolder.
	Bytecode, Ahead string
}

func (p *part) venvIn(home string) string { return filepath.Join(home, "py"+p.key) }

// setUp writes the scripts that all workspaces share, and chooses the folder for bytecode.
func (s *subject) setUp() error {
	err := s.Scratch.WriteFile(filepath.Join(s.temp, "_naysay_expressions.py"), []byte(finder.Expressions), 0o644)
	names, _ := fs.Glob(scripts, "script/*.py")
	for _, name := range names {
		content, _ := scripts.ReadFile(name)
		err = errors.Join(err, s.Scratch.WriteFile(filepath.Join(s.temp, filepath.Base(name)), content, 0o644))
	}
	// Keep bytecode out of the user's folders. That of installed packages is worth caching. That of the
	// mirrors is not, so a link sends it to a temporary folder.
	s.bytecode = os.Getenv("PYTHONPYCACHEPREFIX")
	if !filepath.IsAbs(s.bytecode) {
		s.bytecode = filepath.Join(cmp.Or(s.Cache, s.temp), "bytecode")
	}
	link := filepath.Join(s.bytecode, string(s.Scratch))
	if os.MkdirAll(filepath.Dir(link), 0o700) != nil {
		s.bytecode = filepath.Join(s.temp, "bytecode")
	} else if !fspath.Exists(link) {
		_ = os.Remove(link) // one that a killed run left
		_ = os.Symlink(s.NewFolder(), link)
	}
	return err
}

// makeVenv makes the private virtual environment for one workspace.
func (p *part) makeVenv(w workspace.Workspace) error {
	dir, python := p.venvIn(w.Home), p.python
	release := "python" + python.Version[:strings.LastIndexByte(python.Version, '.')]
	sites := filepath.Join(dir, "lib", cmp.Or(filepath.Base(python.Stdlib), release), "site-packages")
	given, _ := json.Marshal(p.settings(w))
	err := errors.Join(
		p.Scratch.WriteFile(filepath.Join(dir, "pyvenv.cfg"), fmt.Appendf(nil, "home = %s\ninclude-system-site-packages = false\nversion = %s\n", filepath.Dir(python.Base), python.Version), 0o644),
		p.Scratch.WriteFile(filepath.Join(sites, "_naysay_settings.py"), fmt.Appendf(nil, "SETTINGS = %s\n", given), 0o644),
		p.Scratch.WriteFile(filepath.Join(sites, "naysay.pth"), fmt.Appendf(nil,
			"import sys; sys.path.append(%s); import _naysay_site, _naysay_settings; _naysay_site.install(_naysay_settings.SETTINGS)\n", quote(p.temp)), 0o644),
		p.Scratch.Symlink("lib", filepath.Join(dir, "lib64")),
	)
	for _, name := range []string{"python", "python3", release} {
		err = errors.Join(err, p.Scratch.Symlink(python.Base, filepath.Join(dir, "bin", name)))
	}
	if python.Virtual {
		entries, _ := os.ReadDir(python.Prefix)
		for _, entry := range entries {
			_ = p.Scratch.Symlink(filepath.Join(python.Prefix, entry.Name()), filepath.Join(dir, entry.Name())) // unless it has its own
		}
	}
	return errors.Join(err, p.copyCommands(filepath.Join(dir, "bin")))
}

func (p *part) settings(w workspace.Workspace) settings {
	given := settings{
		Root: p.WorkTree(p.stage.Root), Mirror: w.Mirror, Scratch: string(p.Scratch), Sites: append([]string{}, p.python.Sites...), Names: []string{}, Foreign: []string{},
		Modules: p.importNames(), Bytecode: p.bytecode, Ahead: clockFolder(w.Home),
	}
	for _, dir := range slices.Concat(p.python.Sites, []string{p.python.Stdlib}) {
		if real, err := filepath.EvalSymlinks(dir); err == nil {
			given.Foreign = append(given.Foreign, real)
		}
	}
	for module, file := range given.Modules {
		given.Modules[module] = w.InMirror(file)
		given.Names = append(given.Names, module[strings.LastIndexByte(module, '.')+1:])
	}
	// An editable install may give a package another name than its folder's.
	given.Names = append(given.Names, p.editableNames()...)
	given.Sources = []string{}
	for _, dir := range p.sourceRoots() {
		given.Sources = append(given.Sources, w.InMirror(dir))
	}
	return given
}

func (p *part) editableNames() (names []string) {
	for _, site := range p.python.Sites {
		lists, _ := config.Glob(site, "*.dist-info/direct_url.json")
		for _, list := range lists {
			content, _ := os.ReadFile(filepath.Join(site, filepath.Dir(list), "top_level.txt"))
			names = append(names, strings.Fields(string(content))...)
		}
	}
	return names
}

// maxCommandSize is far above the size of a script that an installer writes. A larger file is not read.
const maxCommandSize = 64 << 10

// copyCommands copies the commands of the user's environment, such as pytest, changing each to start the
// private interpreter.
func (p *part) copyCommands(bin string) (err error) {
	entries, _ := os.ReadDir(p.python.Scripts)
	theirs := []byte(filepath.Dir(p.python.Executable) + "/python")
	for _, entry := range entries {
		from, to := filepath.Join(p.python.Scripts, entry.Name()), filepath.Join(bin, entry.Name())
		var content []byte
		if info, err := os.Stat(from); err == nil && info.Mode().IsRegular() && info.Size() < maxCommandSize {
			content, _ = os.ReadFile(from)
		}
		first, rest, _ := bytes.Cut(content, []byte("\n"))
		// If the interpreter's path does not fit a #! line, pip writes a three-line shell header instead.
		if second, after, _ := bytes.Cut(rest, []byte("\n")); bytes.HasPrefix(second, []byte(quotes+"exec'")) {
			first = append([]byte("#!"), second...)
			_, rest, _ = bytes.Cut(after, []byte("\n"))
		}
		switch {
		case fspath.Exists(to):
		case bytes.HasPrefix(first, []byte("#!")) && bytes.Contains(first, theirs):
			start := fmt.Sprintf("#!/bin/sh\n%sexec' \"%s\" \"$0\" \"$@\"\n' %[1]s\n", quotes, filepath.Join(bin, "python"))
			err = errors.Join(err, p.Scratch.WriteFile(to, append([]byte(start), rest...), 0o755))
		case p.python.Virtual:
			err = errors.Join(err, p.Scratch.Symlink(from, to))
		}
	}
	return err
}

// quotes opens a string in Python, and is harmless in a shell, so one file can be valid in both.
const quotes = "'" + "''"

// quote returns a Python literal in ASCII, which suits a file in any encoding.
func quote(text string) string { return strconv.QuoteToASCII(text) }
