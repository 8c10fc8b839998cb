package testgen

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/seed"
)

// An importStatement is one at the top of a file. From is empty for a plain import.
type importStatement struct {
	Start, End int
	From       string
	Names      []string
	// Standard is set for a module of the standard library.
	Standard bool
}

// An addition is new code for a test file, by the offset at which it goes, with the import statements that it needs.
type addition struct {
	code    map[int][]byte
	imports map[string]bool
}

type additions map[*file]*addition

func (all additions) add(o *origin, code string, imports ...string) {
	if all[o.file] == nil {
		all[o.file] = &addition{map[int][]byte{}, map[string]bool{}}
	}
	a := all[o.file]
	a.code[o.End] = append(a.code[o.End], code...)
	for _, statement := range imports {
		a.imports[statement] = true
	}
	for _, module := range []string{"pytest", "base64"} {
		if strings.Contains(code, module+".") && slices.Contains(seed.Names(code), module) {
			a.imports["import "+module] = true
		}
	}
}

// A splice replaces some bytes of a file.
type splice struct {
	start, end int
	text       string
}

// apply returns the files with their additions.
func (all additions) apply(width int) map[string][]byte {
	files := map[string][]byte{}
	for f, a := range all {
		splices := f.importing(slices.Sorted(maps.Keys(a.imports)), width)
		for at, code := range a.code {
			splices = append(splices, splice{at, at, string(code)})
		}
		slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
		content := slices.Clone(f.content)
		for _, s := range slices.Backward(splices) {
			if bytes.Contains(f.content, []byte("\r\n")) {
				s.text = strings.ReplaceAll(s.text, "\n", "\r\n")
			}
			content = slices.Replace(content, f.Skip+s.start, f.Skip+s.end, []byte(s.text)...)
		}
		files[f.Path] = content
	}
	return files
}

// importing returns the splices that add those import statements that the file lacks, each where isort would put it.
func (f *file) importing(statements []string, width int) (splices []splice) {
	gained := map[int][]string{}
	for _, statement := range statements {
		words := strings.Fields(statement)
		from, name := "", words[len(words)-1]
		if words[0] == "from" {
			from = words[1]
		}
		if slices.ContainsFunc(f.Imports, func(i importStatement) bool { return i.From == from && slices.Contains(i.Names, name) }) {
			continue
		}
		same := slices.IndexFunc(f.Imports, func(i importStatement) bool {
			return from != "" && i.From == from && !bytes.ContainsAny(f.content[f.Skip+i.Start:f.Skip+i.End], "#*;\\")
		})
		if same >= 0 {
			gained[same] = append(gained[same], name)
		} else {
			splices = append(splices, f.newImport(statement, cmp.Or(from, name)))
		}
	}
	for at, names := range gained {
		old := f.Imports[at]
		all := slices.Clone(old.Names)
		for _, name := range names {
			// Classes come after constants, and before functions.
			next := slices.IndexFunc(all, func(other string) bool {
				return other != strings.ToUpper(other) && (other[0] >= 'a' || strings.ToLower(other) > strings.ToLower(name))
			})
			all = slices.Insert(all, map[bool]int{true: next, false: len(all)}[next >= 0], name)
		}
		text := "from " + old.From + " import " + strings.Join(all, ", ")
		if was := string(f.content[f.Skip+old.Start : f.Skip+old.End]); len(text) > width || strings.Contains(was, "\n") {
			text = "from " + old.From + " import (\n    " + strings.Join(all, ",\n    ") + ",\n)"
		}
		splices = append(splices, splice{old.Start, old.End, text})
	}
	return splices
}

// preamble matches the comments and the docstring that start a file.
var preamble = regexp.MustCompile(`^(?:#.*\n|\s*\n)*(?:[rR]?(?s:""".*?"""|'''.*?''').*\n(?:\s*\n)*)?`)

// newImport places a statement that imports a module: among those of the same package, if there are any.
func (f *file) newImport(statement, module string) splice {
	top, _, _ := strings.Cut(module, ".")
	var last *importStatement
	for i, old := range f.Imports {
		other := cmp.Or(old.From, old.Names[0])
		related := strings.HasPrefix(other+".", top+".")
		if module == "base64" && !old.Standard {
			if i == 0 || f.Imports[i-1].From == "__future__" {
				return splice{old.Start, old.Start, statement + "\n\n"}
			}
			return splice{f.Imports[i-1].End, f.Imports[i-1].End, "\n" + statement}
		}
		if related && old.From != "" && other > module || module == "base64" && other != "__future__" && (other > module || old.From != "") {
			return splice{old.Start, old.Start, statement + "\n"}
		}
		if related {
			last = &f.Imports[i]
		}
	}
	switch {
	case last != nil:
		return splice{last.End, last.End, "\n" + statement}
	case len(f.Imports) == 0:
		at := len(preamble.Find(f.content[f.Skip:]))
		return splice{at, at, statement + "\n\n"}
	}
	// The project's own imports are usually the last block, so another package's goes in one of its own before it.
	block := f.Imports[len(f.Imports)-1]
	for _, old := range slices.Backward(f.Imports[:len(f.Imports)-1]) {
		if bytes.Count(f.content[f.Skip+old.End:f.Skip+block.Start], []byte("\n")) > 1 || old.From == "__future__" {
			break
		}
		block = old
	}
	if module != "pytest" || block.From == "__future__" {
		end := f.Imports[len(f.Imports)-1].End
		return splice{end, end, "\n" + statement}
	}
	return splice{block.Start, block.Start, statement + "\n\n"}
}
