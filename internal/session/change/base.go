// Package change holds the rules for judging a change against its merge base.
// A change can edit the config, the lock and the layout of the project as
// easily as the code, so none of those may decide alone how strictly it is judged.
package change

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
)

// A Base is a copy of the merge base. All paths are absolute.
type Base struct {
	// Dir stands for the folder where naysay runs, and Config is the one that applies there.
	Dir    string
	Config *config.Config

	diff *git.Diff
	top  string
	// The change may have moved the whole project, from oldRoot in the copy to root in the work tree.
	oldRoot, root string
	// renamed has each renamed file's path in the work tree by that in the copy, and the reverse.
	renamed map[string]string
}

// manifests mark the top of a project, or of one within it.
var manifests = []string{"go.mod", "go.work", "package.json", "pyproject.toml", "setup.py", "setup.cfg", "pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "tox.ini", config.FileName, config.LockName}

// NewBase describes the copy at top, for a run in dir whose config starts at root. It returns nil if the project is new.
func NewBase(diff *git.Diff, top, dir, root string) *Base {
	b := &Base{diff: diff, top: top, root: root, oldRoot: move(root, diff.Top, top), renamed: map[string]string{}}
	for _, c := range diff.Changes {
		if c.Old == "" || c.New == "" {
			continue
		}
		old := move(c.Old, diff.Top, top)
		b.renamed[old], b.renamed[c.New] = c.New, old
		if filepath.Dir(c.New) == root && slices.Contains(manifests, filepath.Base(c.New)) && !fspath.Exists(b.oldRoot) {
			b.oldRoot = filepath.Dir(old)
		}
	}
	b.Dir = b.InCopy(dir)
	around := b.Dir
	for fspath.Within(b.oldRoot, around) && !fspath.Exists(around) {
		around = filepath.Dir(around)
	}
	if !fspath.Within(top, around) || !fspath.Within(b.oldRoot, around) {
		return nil
	}
	var err error
	b.Dir = around
	// The change may be what mends the config. And one above the copy is not the project's.
	if b.Config, err = config.Load(b.Dir); err != nil || !fspath.Within(top, b.Config.Root) {
		b.Config = &config.Config{Root: b.oldRoot}
	}
	return b
}

func move(path, from, to string) string {
	rel, _ := filepath.Rel(from, path)
	return filepath.Join(to, rel)
}

// InCopy returns the counterpart of a path of the work tree. It follows no file that was renamed.
func (b *Base) InCopy(path string) string {
	if fspath.Within(b.root, path) {
		return move(path, b.root, b.oldRoot)
	}
	return move(path, b.diff.Top, b.top)
}

// InWorkTree is the reverse of InCopy.
func (b *Base) InWorkTree(path string) string {
	if fspath.Within(b.oldRoot, path) {
		return move(path, b.oldRoot, b.root)
	}
	return move(path, b.top, b.diff.Top)
}

// Before returns where the copy has a file of the work tree, even if it was renamed.
func (b *Base) Before(path string) string { return cmp.Or(b.renamed[path], b.InCopy(path)) }

// Old returns where the copy has the old side of a change.
func (b *Base) Old(c git.Change) string { return move(c.Old, b.diff.Top, b.top) }
