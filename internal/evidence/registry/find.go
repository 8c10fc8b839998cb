package registry

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/vac"
)

// find returns the bundles at or below some paths: archives, and folders that have a manifest.
func find(sources []string) (bundles []string, err error) {
	for _, source := range sources {
		err := filepath.WalkDir(source, func(path string, d fs.DirEntry, err error) error {
			_, archive := bundle.ArchiveStem(path)
			switch {
			case err != nil:
				return err
			case !d.IsDir():
				if archive && d.Type().IsRegular() || path == source {
					bundles = append(bundles, path)
				}
			case path != source && (strings.HasPrefix(d.Name(), ".") || d.Name() == "node_modules"):
				return filepath.SkipDir
			case hasManifest(path):
				bundles = append(bundles, path)
				return filepath.SkipDir
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(bundles))), nil
}

// hasManifest ignores letter case, so that a misnamed manifest gets its bundle refused and not silently
// skipped.
func hasManifest(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), vac.ManifestName) })
}
