package finder

import (
	"slices"

	"github.com/naysay/naysay/internal/lang"
)

// A File is a script's absolute path and its content.
type File struct {
	Path  string
	Bytes []byte
}

// Find returns one source for each of files. The scripts in context are read
// only for the helpers they define. The names in helpers count as helpers too,
// and seenHelpers has those that a script defines or calls.
func Find(files, context []File, helpers []string) (sources []lang.Source, seenHelpers []string, err error) {
	var scripts []*script
	for _, file := range files {
		s, err := load(file)
		if err != nil {
			return nil, nil, err
		}
		s.inScope = true
		scripts = append(scripts, s)
	}
	for _, file := range context {
		if s, err := load(file); err == nil {
			scripts = append(scripts, s)
		}
	}
	known := learn(scripts, helpers)
	for _, s := range scripts[:len(files)] {
		source := lang.Source{Path: s.Path, Bytes: s.Bytes, Comments: s.comments, Sites: shebangSites(s.Bytes)}
		for _, stmt := range s.statements {
			// Inside nested backquotes the text is escaped, and cannot be edited safely.
			if stmt.Cmd != nil && stmt.backquotes < 2 && !known.covered[stmt.function] {
				for _, e := range edits(stmt, known) {
					source.Sites = append(source.Sites, stmt.site(e))
				}
			}
		}
		slices.SortStableFunc(source.Sites, func(a, b lang.Site) int { return a.Start - b.Start })
		sources = append(sources, source)
	}
	return sources, known.seen(), nil
}

func edits(s statement, known *helpers) []edit {
	name, args := called(s.Cmd)
	switch {
	case name == "exit":
		return statusEdits(s, opAbort, args)
	case name == "return":
		return statusEdits(s, opReturn, args)
	case name == "set":
		return optionEdits(s, args)
	case known.refuses(s.script, name):
		return removal(opCall)
	case name == "false" && s.guard().check != nil && !s.isTested():
		return removal(opReturn)
	case collects(s):
		return removal(opCollect)
	}
	return requireEdits(s)
}
