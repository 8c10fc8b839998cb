// Package probe is naysay's half of the switch: it supplies the source of
// package woven, sets a switch before a trial and reads it afterwards. Woven
// code of every language shares that one switch.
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

// Source returns the files of package woven by name. Its processes will look
// for their switch in the environment variable, then at the path prefix live.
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
