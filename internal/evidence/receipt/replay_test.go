package receipt

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
)

func TestTheRootIsRFC6962s(t *testing.T) {
	top := testtree.Write(t, map[string]string{"a": "1", "b/c": "2", "b.link": "-> a", "r/vac.json": ""})
	must(t, os.Chmod(filepath.Join(top, "a"), 0o644))
	var paths []string
	for _, name := range []string{"b/c", "gone", "a", "b.link", "r/vac.json"} {
		paths = append(paths, filepath.Join(top, name))
	}
	tree, err := ReadTree(top, paths)
	must(t, err)
	hash := func(parts ...string) string {
		sum := sha256.Sum256([]byte(strings.Join(parts, "")))
		return string(sum[:])
	}
	leaf := func(kind, content, name string) string {
		return hash("\x00", fmt.Sprintf("%s %x %s", kind, hash(content), name))
	}
	r := &Receipt{}
	r.Source = Source{Dir: "b", Receipt: "r", Root: fmt.Sprintf("%x", hash("\x01", hash("\x01", leaf("file", "1", "a"), leaf("link", "a", "b.link")), leaf("exec", "2", "b/c")))}
	r.Files = []mutant.File{{Path: "c", SHA256: fmt.Sprintf("%x", hash("2"))}}
	refused(t, r.CheckSource(tree, nil), "")
	r.Files[0].SHA256 = someHash
	refused(t, r.CheckSource(tree, nil), "source-mismatch /files has a different hash for b/c")
	delete(tree, "a")
	refused(t, r.CheckSource(tree, []string{"a clue"}), "source-mismatch ; b/c is missing or differs; a clue")
	_, err = ReadTree(top, []string{filepath.Join(top, strings.Repeat("n", 300))})
	fails(t, err, "too long")
}

func TestAPopulationMustBeTheSources(t *testing.T) {
	for want, change := range map[string]func(*Receipt){
		"":                                  func(*Receipt) {},
		"leaves out the mutant survived":    func(r *Receipt) { r.Mutants = slices.Delete(r.Mutants, 2, 3) },
		"extra at m.go:1:1 is not found":    func(r *Receipt) { r.Mutants = append(r.Mutants, r.Mutants[0]); r.Mutants[7].ID = "extra" },
		"floors start at nowhere":           func(r *Receipt) { r.Source.Config = "nowhere" },
		"is not the edit":                   func(r *Receipt) { r.Mutants[0].Replacement = "panic(0)" },
		"whether the mutant survived":       func(r *Receipt) { r.Mutants[2].Status = mutant.Excluded },
		"naysay.lock does not know":         func(r *Receipt) { r.Mutants[2].Known = true },
		"/gate/floors/sub/m.go is not what": func(r *Receipt) { r.Gate.Floors = nil },
		"/scope/skip is not what the source gives; the sweep ran on plan9/": func(r *Receipt) { r.Scope.Skip, r.Scope.OS = "x", "plan9" },
	} {
		r := &Receipt{Sweep: *recorded()}
		if change(r); want != "" {
			want = "population-mismatch " + want
		}
		refused(t, r.CheckPopulation(result(), func(string) bool { return false }, result().Gate.Floors, "."), want)
	}
}

func TestARerunMustAgree(t *testing.T) {
	r := &Receipt{Sweep: *recorded()}
	for _, m := range result().Mutants {
		claimed := m.Status
		for _, m.Status = range []mutant.Status{mutant.Caught, mutant.Timeout, mutant.Survived, mutant.Unfired, mutant.Unviable} {
			want := ""
			if claimed != mutant.Flaky && (claimed.For() != m.Status.For() || claimed.Against() != m.Status.Against()) {
				want = fmt.Sprintf("replay-mismatch as %s, but when run again that is %s", claimed, m.Status)
			}
			refused(t, r.CheckVerdicts([]*mutant.Mutant{m}), want)
		}
	}
}

func TestTheDrawFallsWhereALiePays(t *testing.T) {
	r, drawn := &Receipt{Sweep: *recorded()}, map[string]bool{}
	for range 200 {
		drawn[r.Choose(result().Mutants, 1)[0].ID] = true
	}
	if all := r.Choose(result().Mutants, 99); len(all) != 6 || len(drawn) != 3 || !drawn["caught"] || !drawn["timeout"] || !drawn["unviable"] {
		t.Errorf("drew %v, and %d of all", drawn, len(all))
	}
}

func TestAReplayTakesNoOrders(t *testing.T) {
	for _, c := range []struct{ asked, given, want string }{
		{"", "", ""}, {"-short|-tags|a,b|-count=1", "", ""}, {"-exec|x", "-exec|x", ""},
		{"-exec|x", "", "only if you confirm them"}, {"-short|-toolexec=x", "", "confirm"}, {"-p|plugin", "", "confirm"}, {"-tags|-exec=x", "", "confirm"},
		{"-short -v", "", "confirm"}, {"-short", "-race", "confirm"}, {"", "-short", "can give none"},
	} {
		split := func(text string) []string { return strings.FieldsFunc(text, func(r rune) bool { return r == '|' }) }
		r := &Receipt{Sweep: Sweep{Asked: mutant.Asked{TestArgs: split(c.asked)}}}
		if args, err := r.TestArgs(split(c.given)); c.want != "" {
			fails(t, err, c.want)
		} else if err != nil || !slices.Equal(args, split(c.asked)) {
			t.Errorf("%q: %q, %v", c.asked, args, err)
		}
	}
	for pattern, want := range map[string]string{"../x/...": "", "-exec=x": "receipt-malformed", "/etc": "receipt-malformed", "../..": "receipt-malformed", "../../x": "receipt-malformed"} {
		refused(t, (&Receipt{Sweep: Sweep{Source: Source{Dir: "sub"}, Asked: mutant.Asked{Patterns: []string{pattern}}}}).CheckPatterns(), want)
	}
	if got := Quote([]string{"a/b", "it's $x", ""}); got != `a/b 'it'\''s $x' ''` {
		t.Error(got)
	}
}
