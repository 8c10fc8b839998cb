package findertest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/mutant"
)

// Cases are a language's inputs for the checks that Run makes. The method for each says what they must hold.
type Cases struct {
	Operators                    []mutant.Operator
	Function                     string
	PlainEdits                   [][3]string
	Headers                      [][2]string
	Described, DescribedOperator string
	Comments                     func(described string) []lang.Comment
	Compact, Reformatted         string
	CallsHelpers, DefinesHelper  string
	Handwritten                  string
	Generated                    []string
}

// Run makes each check as a subtest.
func (l Language) Run(t *testing.T, c Cases) {
	for name, check := range map[string]func(*testing.T){
		"Sites":      func(t *testing.T) { l.checkSites(t, c.Operators) },
		"PlainEdits": func(t *testing.T) { l.checkPlainEdits(t, c.Function, c.PlainEdits) },
		"Header":     func(t *testing.T) { l.checkHeader(t, c.Headers) },
		"Description": func(t *testing.T) {
			l.checkDescription(t, c.Described, c.DescribedOperator, c.Comments(c.Described)...)
		},
		"Fingerprints": func(t *testing.T) { l.checkFingerprints(t, c.Compact, c.Reformatted) },
		"Helpers":      func(t *testing.T) { l.checkHelpers(t, c.CallsHelpers, c.DefinesHelper) },
		"Generated":    func(t *testing.T) { l.checkGenerated(t, c.Handwritten, c.Generated...) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t)
		})
	}
}

// checkSites compares the sites in testdata/sites with the "want" comments on their lines. Each file is
// named after a family of operators, and marks only that family's sites. Every operator must have one.
func (l Language) checkSites(t *testing.T, operators []mutant.Operator) {
	seen := map[string]bool{}
	for _, f := range l.Find(t, Fixtures(t, "sites")...) {
		family, _, _ := strings.Cut(filepath.Base(f.Path), ".")
		got := map[int][]string{}
		for _, s := range f.Sites {
			if line := LineOf(f.Bytes, s.Start); mutant.Family(s.Operator) == family {
				got[line], seen[s.Operator] = append(got[line], s.Operator), true
			}
			if !slices.ContainsFunc(operators, func(o mutant.Operator) bool { return o.Name == s.Operator }) {
				t.Errorf("%s is not among the Operators", s.Operator)
			}
		}
		for _, r := range f.Readings {
			line := LineOf(f.Bytes, r.Start)
			got[line] = append(got[line], "reading")
		}
		for i, line := range strings.Split(string(f.Bytes), "\n") {
			_, marks, _ := strings.Cut(line, l.Comment+" want ")
			want := slices.Sorted(strings.FieldsSeq(marks))
			if slices.Sort(got[i+1]); !slices.Equal(got[i+1], want) {
				t.Errorf("%s:%d: found %v, want %v", filepath.Base(f.Path), i+1, got[i+1], want)
			}
		}
	}
	for _, o := range operators {
		if !seen[o.Name] {
			t.Errorf("no fixture has a site of %s", o.Name)
		}
	}
}

// checkPlainEdits takes cases of an operator, some code and the replacement that it must get. format wraps the code in a function.
func (l Language) checkPlainEdits(t *testing.T, format string, cases [][3]string) {
	var codes []string
	for _, c := range cases {
		codes = append(codes, fmt.Sprintf(format, c[1]))
	}
	for i, f := range l.FindIn(t, codes...) {
		if c := cases[i]; !slices.ContainsFunc(f.Sites, func(s lang.Site) bool { return s.Operator == c[0] && s.Replacement == c[2] }) {
			t.Errorf("%s does not turn %q into %q", c[0], c[1], c[2])
		}
	}
}

// checkHeader takes cases of some code, and what it must be with the header H woven in.
func (l Language) checkHeader(t *testing.T, cases [][2]string) {
	var codes []string
	for _, c := range cases {
		codes = append(codes, c[0])
	}
	for i, f := range l.FindIn(t, codes...) {
		if got := string(f.Weave(nil, "H")); got != cases[i][1] {
			t.Errorf("%q becomes %q, want %q", cases[i][0], got, cases[i][1])
		}
	}
}

// checkDescription takes code with a method A.f, in which an operator's site is guarded by "é < 0".
func (l Language) checkDescription(t *testing.T, code, operator string, comments ...lang.Comment) {
	f := l.FindIn(t, code)[0]
	s := f.Sites[slices.IndexFunc(f.Sites, func(s lang.Site) bool { return s.Operator == operator })]
	if s.Function != "A.f" || s.Guard != "é < 0" || s.GuardStart != strings.Index(code, "é <") ||
		s.GuardEnd != strings.Index(code, "0)")+1 || s.Check != strings.Index(code, "if") {
		t.Errorf("got %+v", s)
	}
	if !slices.Equal(f.Comments, comments) {
		t.Errorf("comments are %v, want %v", f.Comments, comments)
	}
}

// checkFingerprints checks that two layouts of the same code give the same fingerprints, and that those are distinct.
func (l Language) checkFingerprints(t *testing.T, a, b string) {
	var prints [2][]string
	for i, f := range l.FindIn(t, a, b) {
		for _, s := range f.Sites {
			prints[i] = append(prints[i], s.Function+" "+s.Operator+" "+s.Fingerprint)
		}
		slices.Sort(prints[i])
	}
	if len(prints[0]) == 0 || !slices.Equal(prints[0], slices.Compact(prints[1])) {
		t.Errorf("fingerprints changed, or are not distinct:\n%q\n%q", prints[0], prints[1])
	}
}

// checkHelpers takes code that calls the configured helper lib.nope, and one that the module util defines. Both must be sites.
func (l Language) checkHelpers(t *testing.T, code, util string) {
	extension := filepath.Ext(l.File)
	found, err := l.New(t).Find(t.Context(), hosted.Request{
		Files:   []string{Write(t, l.File, code)},
		Context: []string{Write(t, "util"+extension, util), Write(t, "broken"+extension, "(")},
		Helpers: []string{"lib.nope", "Missing.name"},
	})
	if err != nil || len(found.Sources) != 1 || len(found.Sources[0].Sites) != 2 || !slices.Equal(found.SeenHelpers, []string{"lib.nope"}) {
		t.Errorf("got %+v, %v", found, err)
	}
}

// checkGenerated checks that the finder skips generated files, and keeps one that only looks so.
func (l Language) checkGenerated(t *testing.T, kept string, generated ...string) {
	if files := l.FindIn(t, append(generated, kept)...); len(files) != 1 || string(files[0].Bytes) != kept {
		t.Errorf("got %+v", files)
	}
}
