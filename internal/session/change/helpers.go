package change

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Helpers finds the helpers of a project's tests among its other source, by what
// uses them and not by their names. A top-level declaration is a helper if
//
//   - it uses a test library; or
//   - only tests and other helpers mention it, and it is not plainly a check of the product's.
//
// So with a test that calls refuses(check, -1), check is no helper, since it raises an error of its
// own, and refuses is one. A public function that refuses nothing passes for a helper too. That is
// the safe side: a change to it only makes --diff judge more mutants again.
type Helpers struct {
	// Sources and Tests are the absolute paths of the files in one language.
	Sources, Tests []string

	declarations []*declaration
	// users and testers have, for each word, the declarations and the test files that mention it.
	users   map[string][]*declaration
	testers map[string][]string
}

// A declaration runs from a line that is not indented to the next one. Go, Python and JavaScript are all laid out so.
type declaration struct {
	path        string
	first, last int
	text        string
	names       []string
}

var (
	word        = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	lineComment = regexp.MustCompile(`(?m)^\s*(//|#|/?\*).*`)
	// continues matches a line that belongs to the declaration before it.
	continues = regexp.MustCompile(`^([\s)\]}#*]|//|/\*|(else|elif|except|finally)\b|$)`)
	declares  = regexp.MustCompile(`(?m)^(?:(?:export|default|async|abstract) )*(?:func(?: \([^)]*\))?|function\*?|def|class|type|const|let|var) ([\w$]+)|^(?:(?:module\.)?exports\.)?([\w$]+)\s*(?::[^=\n]*)?=[^=]`)
	// modifies matches a statement such as CASES.append(x), which is as good as a part of that declaration.
	modifies = regexp.MustCompile(`\A([\w$]+)()[.\[]`)
	group    = regexp.MustCompile(`\A(?:var|const|type) \(`)
	member   = regexp.MustCompile(`(?m)^\t(\w+)|^ {2,4}(?:async |static |def )*([\w$]+)\s*[(:]`)
	// passesOn matches an import or an export that only hands names along.
	passesOn = regexp.MustCompile(`\A(?:(?:package|import|from)\b|export (?:type )?[{*]|__all__\b|["']|(?:const|let|var) [^=]*= require\(|(?:module\.)?exports(?:\.\w+)? = (?:require\(.*|[\w\s,:{};]*)\s*\z|export default \w+;?\s*\z)`)

	usesTestLibrary = regexp.MustCompile(`\b(pytest|unittest|hypothesis|jest|vi|testing|assert)\.\w|\bexpect[(.]|\bAssertionError\b`)
	refuses         = regexp.MustCompile(`\b(raise|throw|panic|abort|Errorf|Err[A-Z]\w*)\b|\berrors\.New\b|\breturn\b.*\berr\b|\bhttp\.Error\b|\bstatus\(4`)
	// judges matches what a helper does that fails when the code under test does not.
	judges = regexp.MustCompile(`\b(except|catch|recover|assert|[Ee]xpected|Fatalf?|Helper|t\.Errorf)\b`)
)

// Touched reports whether a change to a file may be one to a helper, and returns the tests that mention that.
// touches says whether the change touches any of the lines from first to last.
func (h *Helpers) Touched(path string, touches func(first, last int) bool) (tests []string, touched bool) {
	h.read()
	inFile := slices.DeleteFunc(slices.Clone(h.declarations), func(d *declaration) bool { return d.path != path })
	for _, d := range inFile {
		if !touches(d.first, d.last) || passesOn.MatchString(d.text) {
			continue
		}
		// A bare statement may act on anything in its file.
		affected := []*declaration{d}
		if len(d.names) == 0 {
			affected = inFile
		}
		for _, d := range affected {
			if found, helps := h.helps(d, map[*declaration]bool{}); helps {
				tests, touched = append(tests, found...), true
			}
		}
	}
	return tests, touched
}

func (h *Helpers) helps(d *declaration, seen map[*declaration]bool) (tests []string, helps bool) {
	seen[d] = true
	var users []*declaration
	for _, name := range d.names {
		tests, users = append(tests, h.testers[name]...), append(users, h.users[name]...)
	}
	if usesTestLibrary.MatchString(d.text) && !passesOn.MatchString(d.text) {
		return tests, true
	}
	if refuses.MatchString(d.text) && !judges.MatchString(d.text) {
		return nil, false
	}
	helps = len(tests) > 0
	for _, user := range users {
		if seen[user] {
			continue
		}
		found, alsoHelps := h.helps(user, seen)
		if !alsoHelps {
			return nil, false
		}
		tests, helps = append(tests, found...), true
	}
	return tests, helps
}

func (h *Helpers) read() {
	if h.users != nil {
		return
	}
	h.users, h.testers = map[string][]*declaration{}, map[string][]string{}
	for _, path := range h.Tests {
		content, _ := os.ReadFile(path) // what cannot be read cannot be run
		for _, name := range wordsOf(string(content)) {
			h.testers[name] = append(h.testers[name], path)
		}
	}
	for _, path := range h.Sources {
		content, _ := os.ReadFile(path)
		h.declarations = append(h.declarations, split(path, string(content))...)
	}
	for _, d := range h.declarations {
		for _, name := range wordsOf(d.text) {
			if !passesOn.MatchString(d.text) && !slices.Contains(d.names, name) {
				h.users[name] = append(h.users[name], d)
			}
		}
	}
}

func wordsOf(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(word.FindAllString(lineComment.ReplaceAllString(text, ""), -1))))
}

func split(path, text string) (all []*declaration) {
	number, decorated := 0, false
	for line := range strings.Lines(text) {
		if number++; !continues.MatchString(line) {
			if !decorated {
				all = append(all, &declaration{path: path, first: number})
			}
			decorated = line[0] == '@'
		}
		if len(all) > 0 && strings.TrimSpace(lineComment.ReplaceAllString(line, "")) != "" {
			all[len(all)-1].text, all[len(all)-1].last = all[len(all)-1].text+line, number
		}
	}
	for _, d := range all {
		matches := declares.FindAllStringSubmatch(d.text, -1)
		if anonymous := strings.HasPrefix(d.text, "module.exports =") || strings.HasPrefix(d.text, "export default"); anonymous || group.MatchString(d.text) {
			matches = append(matches, member.FindAllStringSubmatch(d.text, -1)...)
			if anonymous {
				d.names = append(d.names, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
			}
		}
		if len(matches) == 0 {
			matches = modifies.FindAllStringSubmatch(d.text, 1)
		}
		for _, match := range matches {
			if name := match[1] + match[2]; !slices.Contains([]string{"main", "init", "_", "if", "for"}, name) {
				d.names = append(d.names, name)
			}
		}
	}
	return all
}
