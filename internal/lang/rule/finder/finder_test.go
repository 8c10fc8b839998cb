package finder

import (
	"errors"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
)

func rule(files, match, replace string) config.Rule {
	return config.Rule{Name: "r", Files: []string{files}, Match: regexp.MustCompile("(?m)" + match), Replace: replace, Place: "here"}
}

func TestFind(t *testing.T) {
	const text = "\ufeffdeny all ;; naysay:ignore why\r\n<!-- naysay:ignore[refusal] so --> x\r\n"
	root := testtree.Write(t, map[string]string{"a": text, "naysay.toml": "deny"})
	got, err := Find(root, []config.Rule{rule("*", "^deny", "allow"), rule("a", `deny (\w+)`, "allow $1")})
	want := []lang.Source{{
		Path: filepath.Join(root, "a"), Bytes: []byte(text),
		Sites:    []lang.Site{{Operator: "refusal.rule", Start: 3, End: 7, Replacement: "allow", Function: "r", Check: 3, Fingerprint: "rdenydenyall"}},
		Comments: []lang.Comment{{Start: 12, Text: "why"}, {Start: 34, Text: "[refusal] so"}},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v, %v\nwant %+v", got, err, want)
	}
}

func TestMismatches(t *testing.T) {
	root := testtree.Write(t, map[string]string{
		"d/a": "x\ndeny all\n", "link": "-> d", "wide": "\xff\xfed\x00", "big": strings.Repeat("x", maxSize+1),
	})
	for want, r := range map[string]config.Rule{
		`the glob "z*" matches no file`:           rule("z*", "x", ""),
		"there is d/a":                            rule("D/*", "x", ""),
		"FOLDER/**":                               rule("d", "x", ""),
		"cannot be searched":                      rule("[", "x", ""),
		"match finds nothing in d/a":              rule("d/a", "z", ""),
		"the match at d/a:1:1 is empty":           rule("d/a", "z*", "y"),
		"at d/a:2:1 is the same as the match":     rule("d/a", "deny", "$0"),
		"from the match only in white space":      rule("d/a", "deny all", "deny  all\n"),
		"link is a symbolic link":                 rule("link/a", "x", ""),
		"wide is UTF-16":                          rule("wide", "d", ""),
		"16777217 bytes, and the limit is 16 MiB": rule("big", "x", ""),
	} {
		_, err := Find(root, []config.Rule{r})
		got, ok := errors.AsType[*mutant.Invalid](err)
		if !ok || got.Reason != mutant.DeclaredMismatch || !strings.HasPrefix(got.Detail, `here: the rule "r": `) || !strings.Contains(got.Detail+got.Hint, want) {
			t.Errorf("got %#v; want %q", err, want)
		}
	}
}

func TestAWindowsFileGetsTheSameEdits(t *testing.T) {
	windows := func(text string) string { return textfile.BOM + strings.ReplaceAll(text, "\n", "\r\n") }
	rapid.Check(t, func(rt *rapid.T) {
		text := rapid.StringMatching(`[ab\n]{0,12}\na\n[ab\n]{0,4}`).Draw(rt, "text")
		match := rapid.SampledFrom([]string{`^a$`, `a.*`, `a\n`, `\na`, `a[^b]*`, `a\s`}).Draw(rt, "match")
		replace := rapid.SampledFrom([]string{"", "x\n$0", "${0}x\n"}).Draw(rt, "replace")
		got, err := Find(testtree.Write(t, map[string]string{"1": text, "2": windows(text)}), []config.Rule{rule("*", match, replace)})
		if err != nil || len(got[0].Sites) != len(got[1].Sites) {
			rt.Fatalf("got %+v, %v", got, err)
		}
		for i, a := range got[0].Sites {
			b, other := got[1].Sites[i], windows(text)
			if other[:b.Start]+b.Replacement+other[b.End:] != windows(text[:a.Start]+a.Replacement+text[a.End:]) || a.Fingerprint != b.Fingerprint {
				rt.Fatalf("%+v differs from %+v", b, a)
			}
		}
	})
}
