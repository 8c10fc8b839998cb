package review

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/files/fspath"
)

// ProjectSources returns a Sources that reads only files of the project at root, and none that git
// ignores. A report may name any path, and what is read goes into the committed ledger and is sent to a
// model.
func ProjectSources(root string, resolve func(name string) string, listFiles func() ([]string, bool)) Sources {
	known := sync.OnceValues(listFiles)
	var lastPath string
	var last []byte
	return func(name string) (string, []byte) {
		path := resolve(name)
		if fromRoot := filepath.Join(root, name); !fspath.Exists(path) && !filepath.IsAbs(name) {
			path = resolve(fromRoot)
		}
		if name == "" || strings.Contains(name, "://") || !fspath.Within(root, path) {
			return name, nil
		}
		if path != lastPath {
			lastPath, last = path, nil
			files, tracked := known()
			_, listed := slices.BinarySearch(files, path)
			hidden := strings.Contains("/"+fspath.Relative(root, path), "/.")
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= 16<<20 && (listed || !tracked && !hidden) {
				last, _ = os.ReadFile(path)
			}
		}
		return fspath.Relative(root, path), last
	}
}
