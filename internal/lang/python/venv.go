package python

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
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
	// Bytecode is the folder for .pyc files. ClockDir exists only during a run of `naysay clocks`; a file in
	// it says by how many seconds to move the clock forward.
	Bytecode, ClockDir string
}

func (p *part) venvIn(home string) string { return filepath.Join(home, "py"+p.key) }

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
		Modules: p.importNames(), Bytecode: p.bytecode, ClockDir: clockFolder(w.Home),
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
