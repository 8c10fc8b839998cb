// Package findertest holds the checks that every hosted finder must pass. A language supplies the source code for them.
package findertest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// A Language is a finder under test.
type Language struct {
	New func(t *testing.T) hosted.Finder
	// File is the name to give a piece of code, and Comment is what starts a line comment.
	File, Comment string
	// Header is the code that WeaveAll puts first.
	Header string
}

// Family returns a process family that ends with the test.
func Family(t *testing.T) *proc.Family {
	procs := proc.NewFamily()
	t.Cleanup(procs.Close)
	return procs
}

// Write puts a file in a new folder, and returns its path.
func Write(t *testing.T, name, text string) string {
	return filepath.Join(testtree.Write(t, map[string]string{name: text}), name)
}

// Fixtures returns the absolute paths of the files in a folder of testdata.
func Fixtures(t *testing.T, folder string) []string {
	t.Helper()
	pattern, _ := filepath.Abs(filepath.Join("testdata", folder, "*.*"))
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no fixtures match %s", pattern)
	}
	return paths
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// LineOf returns the number of the line that holds an offset.
func LineOf(text []byte, offset int) int { return len(lineEnd.FindAll(text[:offset], -1)) + 1 }

// Plain returns a file with one site's plain edit made.
func Plain(f hosted.File, s lang.Site) []byte {
	return slices.Concat(f.Bytes[:s.Start], []byte(s.Replacement), f.Bytes[s.End:])
}

// Find searches some files, which must all parse.
func (l Language) Find(t *testing.T, paths ...string) []hosted.File {
	t.Helper()
	found, err := l.New(t).Find(t.Context(), hosted.Request{Files: paths})
	if err != nil {
		t.Fatal(err)
	}
	return found.Sources
}

// FindIn searches pieces of code, each as a file of its own.
func (l Language) FindIn(t *testing.T, codes ...string) []hosted.File {
	t.Helper()
	var paths []string
	for _, code := range codes {
		paths = append(paths, Write(t, l.File, code))
	}
	return l.Find(t, paths...)
}

// WeaveAll weaves every site that has a woven form, numbered by its index. It shuffles them by seed, since their order must not matter.
func (l Language) WeaveAll(t *testing.T, f hosted.File, seed uint64) []byte {
	t.Helper()
	var mutants []patch.Mutant
	for n, s := range f.Sites {
		if s.Patches != nil {
			mutants = append(mutants, patch.Mutant{Number: n, Patches: s.Patches})
		}
	}
	if kept := patch.Compatible(mutants); len(kept) != len(mutants) {
		t.Errorf("%s: only %d of %d mutants weave together", f.Path, len(kept), len(mutants))
	}
	rand.New(rand.NewPCG(seed, 2)).Shuffle(len(mutants), func(i, j int) { mutants[i], mutants[j] = mutants[j], mutants[i] })
	return f.Weave(mutants, l.Header)
}

// CheckSites compares the sites in testdata/sites with the "want" comments on their lines. Each file is
// named after a family of operators, and marks only that family's sites. Every operator must have one.
func (l Language) CheckSites(t *testing.T, operators []mutant.Operator) {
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

// CheckPlainEdits takes cases of an operator, some code and the replacement that it must get. format wraps the code in a function.
func (l Language) CheckPlainEdits(t *testing.T, format string, cases [][3]string) {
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

// CheckHeader takes cases of some code, and what it must be with the header woven in.
func (l Language) CheckHeader(t *testing.T, header string, cases [][2]string) {
	var codes []string
	for _, c := range cases {
		codes = append(codes, c[0])
	}
	for i, f := range l.FindIn(t, codes...) {
		if got := string(f.Weave(nil, header)); got != cases[i][1] {
			t.Errorf("%q becomes %q, want %q", cases[i][0], got, cases[i][1])
		}
	}
}

// CheckDescription takes code with a method A.f, in which an operator's site is guarded by "é < 0".
func (l Language) CheckDescription(t *testing.T, code, operator string, comments ...lang.Comment) {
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

// CheckFingerprints checks that two layouts of the same code give the same fingerprints, and that those are distinct.
func (l Language) CheckFingerprints(t *testing.T, a, b string) {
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

// CheckHelpers takes code that calls the configured helper lib.nope, and one that the module util defines. Both must be sites.
func (l Language) CheckHelpers(t *testing.T, code, util string) {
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

// CheckGenerated checks that the finder skips generated files, and keeps one that only looks so.
func (l Language) CheckGenerated(t *testing.T, kept string, generated ...string) {
	if files := l.FindIn(t, append(generated, kept)...); len(files) != 1 || string(files[0].Bytes) != kept {
		t.Errorf("got %+v", files)
	}
}

// Expressions returns a generator of random expressions up to a depth. In a form, each _ stands for an operand.
func Expressions(leaves []string, forms ...string) (generate func(depth int) string) {
	random := rand.New(rand.NewPCG(3, 4))
	return func(depth int) string {
		if depth == 0 {
			return leaves[random.IntN(len(leaves))]
		}
		parts := strings.Split(forms[random.IntN(len(forms))], "_")
		for i := range parts[1:] {
			parts[i] += generate(random.IntN(depth))
		}
		return strings.Join(parts, "")
	}
}

// CompareRuns runs a script that checks that each mutant does the same woven as plain, and nothing unless
// it fires. expressions is the source of the run-time helpers. It returns the sites that have no woven form.
func (l Language) CompareRuns(t *testing.T, files []hosted.File, expressions string, command ...string) (unwoven []string) {
	t.Helper()
	var cases []any
	for _, f := range files {
		var mutants []any
		for n, s := range f.Sites {
			if name := fmt.Sprintf("line %d, %s to %q", LineOf(f.Bytes, s.Start), s.Operator, s.Replacement); s.Patches == nil {
				unwoven = append(unwoven, name)
			} else {
				mutants = append(mutants, map[string]any{"Number": n, "Name": name, "Function": s.Function, "Plain": Plain(f, s)})
			}
		}
		if len(mutants) == 0 {
			t.Fatalf("%s has no woven sites", f.Path)
		}
		cases = append(cases, map[string]any{"Name": filepath.Base(f.Path), "Original": f.Bytes, "Woven": l.WeaveAll(t, f, 1), "Mutants": mutants})
	}
	request, _ := json.Marshal(map[string]any{"Cases": cases, "Expressions": expressions})
	output, err := exec.Command(command[0], append(command[1:], Write(t, "request.json", string(request)))...).CombinedOutput()
	if err != nil || len(output) > 0 {
		t.Errorf("%v\n%s", err, output)
	}
	return unwoven
}
