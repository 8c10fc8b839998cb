package lang

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/mutant"
)

// importPatterns match an import of one of the packages that take the place of %s.
var importPatterns = map[string]string{
	"go":         `(?m)^\s*(?:import\s+)?(?:[\w.]+\s+)?"(%s)(?:/[^"]*)?"\s*(?://.*)?$`,
	"python":     `(?m)^\s*(?:from|import)\s+(%s)\b`,
	"javascript": `(?:\bfrom|\brequire\(|\bimport\()\s*['"](%s)(?:/[^'"]*)?['"]`,
}

// UnreadFrameworks lists the frameworks that some of a language's files import, and whose guards its finder
// does not know. The files' paths start at dir.
func UnreadFrameworks(language, dir string, files []mutant.File) (all []mutant.Unread) {
	names := catalog.For(language)["frameworks.unread"]
	if len(names) == 0 {
		return nil
	}
	for i, name := range names {
		names[i] = regexp.QuoteMeta(name)
	}
	imports := regexp.MustCompile(strings.Replace(importPatterns[language], "%s", strings.Join(names, "|"), 1))
	index := map[string]int{}
	for _, file := range files {
		source, _ := os.ReadFile(filepath.Join(dir, file.Path)) // the finder has just read it
		// Imports come first, and matching all of a large project would take a while.
		for _, found := range imports.FindAllSubmatch(source[:min(len(source), 4<<10)], -1) {
			name := string(found[1])
			if _, seen := index[name]; !seen {
				index[name], all = len(all), append(all, mutant.Unread{Framework: name})
			}
			if u := &all[index[name]]; len(u.Files) == 0 || u.Files[len(u.Files)-1] != file.Path {
				u.Files = append(u.Files, file.Path)
			}
		}
	}
	return all
}
