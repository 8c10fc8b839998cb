package probe

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

//go:embed woven/*.go
var source embed.FS

// Source returns the files of package woven, by name. variable and live are the arguments for
// [woven.Attach].
func Source(variable, live string) map[string][]byte {
	files := map[string][]byte{
		"init.go": fmt.Appendf(nil, "package woven\n\nfunc init() { Attach(%q, %q) }\n", variable, live),
	}
	names, _ := fs.Glob(source, "woven/*.go")
	for _, name := range names {
		if !strings.HasSuffix(name, "_test.go") {
			files[path.Base(name)], _ = source.ReadFile(name)
		}
	}
	return files
}
