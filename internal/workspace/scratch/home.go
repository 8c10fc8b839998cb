package scratch

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
)

// Of a home folder, at most homeEntries are copied: files of up to homeFileBytes, and folders of up to
// homeFolderEntries.
const homeEntries, homeFolderEntries, homeFileBytes = 300, 40, 64 << 10

// settingsFolders are where programs make folders of their own.
var settingsFolders = []string{".", ".cache", ".config", ".local", ".local/share", ".local/state", "Library", "Library/Caches", "Library/Application Support"}

// SnapHome lists a home folder, which may be of any size. Small files and folders of settings are copied,
// because programs resolve a link to such a file before they replace it. All else is a lazy link: so are the
// paths in linked, and any file that only its owner may read, as it may hold a secret.
func SnapHome(root string, linked ...string) *Snapshot {
	h := homeListing{Snapshot: newSnapshot(root), linked: linked, left: homeEntries}
	h.addFolder(".", fs.ModeDir|0o700)
	return h.Snapshot
}

type homeListing struct {
	*Snapshot
	linked []string
	// left is the number of entries that may still be copied.
	left int
}

func (h *homeListing) addFolder(dir string, mode fs.FileMode) {
	h.put(entry{path: dir, mode: mode})
	entries, _ := os.ReadDir(filepath.Join(h.root, dir))
	for _, d := range entries[:min(len(entries), maxNeighbours)] {
		rel := filepath.Join(dir, d.Name())
		info, err := d.Info()
		switch {
		case err != nil:
		case !h.isCopied(rel, info):
			h.putLazy(rel)
		case info.IsDir():
			h.left--
			h.addFolder(rel, info.Mode())
		default:
			h.left--
			h.put(entry{path: rel, from: filepath.Join(h.root, rel), mode: info.Mode(), modified: info.ModTime()})
		}
	}
}

func (h *homeListing) isCopied(rel string, info fs.FileInfo) bool {
	path := filepath.Join(h.root, rel)
	switch {
	case slices.ContainsFunc(h.linked, func(dir string) bool { return fspath.Within(dir, path) }):
		return false
	case info.IsDir() && slices.Contains(settingsFolders, filepath.ToSlash(rel)):
		return true
	case h.left <= 0:
		return false
	case info.IsDir():
		// Folders such as Documents are left alone: macOS would ask the user before it lists them.
		return strings.HasPrefix(rel, ".") && hasAtMost(path, min(h.left, homeFolderEntries))
	}
	return info.Mode().IsRegular() && info.Size() <= homeFileBytes && info.Mode()&0o044 != 0
}

// hasAtMost reports whether a folder can be read, and has at most n entries at any depth.
func hasAtMost(dir string, n int) bool {
	err := filepath.WalkDir(dir, func(_ string, _ fs.DirEntry, err error) error {
		if n--; n < 0 {
			return fs.SkipAll
		}
		return err
	})
	return err == nil && n >= 0
}
