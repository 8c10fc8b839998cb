package population

import (
	"os"
	"path/filepath"
	"regexp"
)

// declaration matches the name of a function in Go, Python, JavaScript or shell.
var declaration = regexp.MustCompile(`(?m)\b(?:func(?:\s*\([^)]*\))?|def|function\*?|class|const)\s+([\pL\pN_]+)|^\s*(?:(?:async|static|public|private)\s+)*([\pL\pN_]+)\s*\([^()\n]*\)[^()\n{]*\{`)

// A source answers questions about the text of the files in scope. It reads them only when asked.
type source struct {
	*Population
	declared map[string]bool
}

func (s *source) declares(name string) bool {
	if s.declared == nil {
		s.declared = map[string]bool{}
		for _, file := range s.Files {
			for _, match := range declaration.FindAllSubmatch(s.text(s.fromRoot(file)), -1) {
				s.declared[string(match[1])+string(match[2])] = true
			}
		}
	}
	return s.declared[name]
}

// mentions reports whether a file, given from the root, has a name.
func (s *source) mentions(file, name string) bool {
	return regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`).Match(s.text(file))
}

func (s *source) text(file string) []byte {
	content, _ := os.ReadFile(filepath.Join(s.Root, file)) // one that has gone meanwhile stops the sweep later
	return content
}
