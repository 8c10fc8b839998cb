package probe

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"reflect"
	"strings"

	"github.com/naysay/naysay/internal/lang/probe/woven"
)

//go:embed woven/*.go woven/warm/*.go
var source embed.FS

// Source returns the files of package woven and of its package warm, by their paths in its folder.
// importPath is the one that it has in the subject. variable and live are the arguments for
// [woven.Attach].
func Source(importPath, variable, live string) map[string][]byte {
	files := map[string][]byte{
		"init.go":       fmt.Appendf(nil, "package woven\n\nfunc init() { Attach(%q, %q) }\n", variable, live),
		"operations.go": operations(),
	}
	own := []byte(reflect.TypeFor[woven.Layout]().PkgPath())
	_ = fs.WalkDir(source, "woven", func(path string, entry fs.DirEntry, _ error) error {
		if content, _ := source.ReadFile(path); !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			files[strings.TrimPrefix(path, "woven/")] = bytes.ReplaceAll(content, own, []byte(importPath))
		}
		return nil
	})
	return files
}
