package opstest

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A want is one expected mutant.
type want struct {
	file      string
	line      int
	operator  string
	fragments []string
	unwoven   bool
}

var (
	wantComment = regexp.MustCompile(`// want (.*)|/\* want (.*?)\*/`)
	wantWord    = regexp.MustCompile(`"(\\.|[^"\\])*"|` + "`[^`]*`" + `|\S+`)
)

func (w want) fits(m *found) bool {
	// A replacement of several lines includes the want comment, whose fragments would always match.
	replacement := wantComment.ReplaceAllString(m.Replacement, "")
	return w.file == m.File && w.line == m.Line && w.operator == m.Operator &&
		!slices.ContainsFunc(w.fragments, func(fragment string) bool { return !strings.Contains(replacement, fragment) })
}

func (f *fixture) checkWants() {
	wants := f.readWants()
	// Match the wants with the most fragments first, so that a vaguer one does not take their mutant.
	slices.SortStableFunc(wants, func(a, b want) int { return len(b.fragments) - len(a.fragments) })
	left := slices.Clone(f.mutants)
	for _, w := range wants {
		if i := slices.IndexFunc(left, w.fits); i >= 0 {
			left[i].unwoven = w.unwoven
			left = slices.Delete(left, i, i+1)
		} else {
			f.Errorf("%s:%d: missing %s %q", w.file, w.line, w.operator, w.fragments)
		}
	}
	for _, m := range left {
		f.Errorf("%s: unexpected %s: %s", m.Place(), m.Operator, m.Replacement)
	}
}

// readWants reads the want comments from disk, so that those in a file which the loader skipped still
// count.
func (f *fixture) readWants() (wants []want) {
	f.must(filepath.WalkDir(f.tool.Dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if match := wantComment.FindStringSubmatch(comment.Text); match != nil {
					wants = append(wants, f.parseWants(path, fset.PositionFor(comment.Pos(), false).Line, match[1]+match[2])...)
				}
			}
		}
		return nil
	}))
	return wants
}

func (f *fixture) parseWants(file string, line int, text string) (wants []want) {
	for _, word := range wantWord.FindAllString(text, -1) {
		if fragment, err := strconv.Unquote(word); err == nil && len(wants) > 0 {
			last := &wants[len(wants)-1]
			last.fragments = append(last.fragments, fragment)
		} else if word == "unwoven" && len(wants) > 0 {
			wants[len(wants)-1].unwoven = true
		} else {
			wants = append(wants, want{file: file, line: line, operator: f.family + "." + word})
		}
	}
	return wants
}
