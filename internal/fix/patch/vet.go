package patch

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxSize is the largest test or fixture that a patch may hold.
const maxSize = 1 << 20

// Foreign describes the first change to something that is not a test or a text fixture, or returns "".
func (p Patch) Foreign(isTest func(path string) bool) string {
	for _, c := range p {
		switch {
		case !isTest(c.Path):
			return c.Path + " is neither a test nor a fixture"
		case c.Special:
			return c.Path + " is not a regular file"
		case len(c.New) > max(maxSize, len(c.Old)+maxSize/2):
			return c.Path + " is larger than 1 MiB: have the test make its data"
		case !isText(c.New) && (c.Old == nil || isText(c.Old)):
			return c.Path + " is not UTF-8 text: have the test make its data"
		}
	}
	return ""
}

func isText(content []byte) bool { return utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 }

// Weakening describes the first change that could make an existing test check less, or returns "". A patch may only
// add lines, and those must not switch off the lines around them.
func (p Patch) Weakening() string {
	for _, c := range p {
		if c.Old == nil {
			continue
		}
		if c.New == nil {
			return c.Path + " is deleted"
		}
		old, now := lines(c.Old), lines(c.New)
		added, lost := additions(old, now)
		if lost != nil {
			return fmt.Sprintf("%s:%d is removed or changed: %s", c.Path, lost.number, strings.TrimSpace(lost.text))
		}
		for _, block := range added {
			if l := escape(block); l != nil {
				return fmt.Sprintf("%s:%d would keep the lines after it from running: %s", c.Path, l.number, strings.TrimSpace(l.text))
			}
		}
		if !strings.HasSuffix(c.Path, ".py") {
			continue
		}
		if fault := pythonWeakening(old, now); fault != "" {
			return c.Path + " " + fault
		}
	}
	return ""
}

// Enclosing returns the old lines that open the blocks to which the patch adds, such as the first line of a test
// that gains an assertion.
func (p Patch) Enclosing() (openers []string) {
	for _, c := range p {
		old := slices.DeleteFunc(lines(c.Old), func(l line) bool { return importLine.MatchString(l.key) })
		var around []line
		for _, l := range lines(c.New) {
			around = slices.DeleteFunc(around, func(outer line) bool { return outer.indent >= l.indent })
			if len(old) > 0 && old[0].key == l.key {
				old, around = old[1:], append(around, l)
				continue
			}
			for _, outer := range around {
				openers = append(openers, outer.key)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(openers)))
}

// A line is one that is not blank.
type line struct {
	number, indent int
	text           string
	// key leaves out what a formatter changes when a neighbour is added: alignment, and a comma at the end.
	key string
}

func lines(content []byte) (all []line) {
	for i, text := range strings.Split(strings.TrimPrefix(string(content), "\ufeff"), "\n") {
		if words := strings.Fields(text); len(words) > 0 {
			all = append(all, line{i + 1, len(text) - len(strings.TrimLeft(text, " \t")), text, strings.TrimSuffix(strings.Join(words, " "), ",")})
		}
	}
	return all
}

// importLine matches a line that only imports. It may be rewritten, since a test that loses a name does not load.
var importLine = regexp.MustCompile(`^(import\b[^;]*|from \S+ import [^;]*|(const|let|var) [\w{}, :]+ = require\([^()]*\));?$`)

// additions returns the blocks of lines that now has besides those of old, or the first line of old that it lacks.
func additions(old, now []line) (added [][]line, lost *line) {
	for _, l := range old {
		at := slices.IndexFunc(now, func(other line) bool { return other.key == l.key && other.indent == l.indent })
		switch {
		case importLine.MatchString(l.key):
			if at == 0 {
				now = now[1:]
			}
		case at < 0:
			return nil, &l
		default:
			if at > 0 {
				added = append(added, now[:at])
			}
			now = now[at+1:]
		}
	}
	return added, nil // what is added at the very end can switch nothing off
}

var (
	leaving = regexp.MustCompile(`^(return|continue|break|goto)\b|^(if|for|while|try)\b.*\b(return|continue|break)\b|^defer .*\brecover\(`)
	opening = regexp.MustCompile(`^(if|for|while|try|with|else|switch|select|case|default)\b.*[{:]$`)
	// quoted matches short strings and comments, in which brackets and quotes mean nothing.
	quoted = regexp.MustCompile(`""".*"""|"""|'{3}.*'{3}|'{3}|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|(^|\s)(//|#).*` + "|`[^`]*`")
)

// escape returns a line of an added block that leaves the test around it early, or that opens a condition or a
// comment which takes in the old lines after the block.
func escape(block []line) *line {
	outermost := slices.MinFunc(block, func(a, b line) int { return a.indent - b.indent }).indent
	var open, comment *line
	conditional := false
	for i := range block {
		l := &block[i]
		code := quoted.ReplaceAllStringFunc(l.key, func(text string) string {
			if text == `"""` || text == "'"+"''" {
				return "/*/"
			}
			return ""
		})
		switch {
		case comment != nil && strings.Contains(code, "*/"):
			comment = nil
		case comment != nil:
		case strings.Contains(code, "/*") && !strings.Contains(code[strings.Index(code, "/*")+2:], "*/"):
			comment = l
		case l.indent == outermost:
			// A block that starts within an old test's last lines has that test's own closing brace, and more.
			if leaving.MatchString(code) {
				return l
			}
			conditional, open = opening.MatchString(code), nil
			if conditional && strings.HasSuffix(code, "{") {
				open = l
			}
		case conditional && i > 0 && block[i-1].indent == outermost && leaving.MatchString(code):
			return l // the condition's first statement leaves, so it reports no failure
		}
	}
	if comment != nil {
		return comment
	}
	return open
}
