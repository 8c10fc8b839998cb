package finder

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/lang"
)

// add makes a site of one match, unless another rule has made the same edit.
func (f *file) add(rule config.Rule, groups []int) *mismatch {
	start, end := groups[0], groups[1]
	if start == end {
		return mismatchf("make match need at least one character: + in place of *", "the match at %s is empty", f.place(start))
	}
	template := strings.ReplaceAll(rule.Replace, "\r\n", "\n")
	if strings.Contains(template, "\n") && usesCRLF(f.Bytes, start) {
		template = strings.ReplaceAll(template, "\n", "\r\n")
	}
	original := string(f.Bytes[start:end])
	replacement := string(rule.Match.Expand(nil, []byte(template), f.Bytes, groups))

	const hint = "replace must take the refusal away, wherever match finds one"
	if replacement == original {
		return mismatchf(hint, "the replacement at %s is the same as the match, so nothing would change", f.place(start))
	}
	if unspaced(replacement) == unspaced(original) {
		return mismatchf(hint, "the replacement at %s differs from the match only in white space, so nothing would change", f.place(start))
	}
	if e := minimalEdit(start, original, replacement); !f.edits[e] {
		f.edits[e] = true
		f.Sites = append(f.Sites, lang.Site{
			Operator: operator, Start: start, End: end, Replacement: replacement, Function: rule.Name, Check: start,
			Fingerprint: unspaced(rule.Name + uncommented(original) + uncommented(f.lineAround(start, end))),
		})
	}
	return nil
}

// An edit is what a site changes, without the context that its rule matched.
type edit struct {
	start    int
	old, new string
}

func minimalEdit(start int, original, replacement string) edit {
	e := edit{start, original, replacement}
	for e.old != "" && e.new != "" && e.old[0] == e.new[0] {
		e = edit{e.start + 1, e.old[1:], e.new[1:]}
	}
	for e.old != "" && e.new != "" && e.old[len(e.old)-1] == e.new[len(e.new)-1] {
		e = edit{e.start, e.old[:len(e.old)-1], e.new[:len(e.new)-1]}
	}
	return e
}

// maxContext limits the bytes of context in a fingerprint, since a minified file may be one long line.
const maxContext = 1 << 10

// lineAround returns the lines that a match is on.
func (f *file) lineAround(start, end int) string {
	before := f.Bytes[max(f.view.start, start-maxContext):start]
	before = before[bytes.LastIndexByte(before, '\n')+1:]
	after, _, _ := bytes.Cut(f.Bytes[end-1:min(len(f.Bytes), end+maxContext)], []byte("\n"))
	return string(before) + string(f.Bytes[start:end-1]) + string(after)
}

func (f *file) place(offset int) string {
	before := f.Bytes[:offset]
	return fmt.Sprintf("%s:%d:%d", f.name, 1+bytes.Count(before, []byte("\n")), offset-bytes.LastIndexByte(before, '\n'))
}

func unspaced(text string) string { return strings.Join(strings.Fields(text), "") }
