package population

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
)

func TestNoLock(t *testing.T) {
	if got, err := subject(t.TempDir()).CheckLock(false); got != nil || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestWhatIsCompared(t *testing.T) {
	type change = func(*Population)
	addExcluded := func(file string) change {
		return func(p *Population) {
			m := &mutant.Mutant{ID: "n1", File: file, Operator: "refusal.return", Original: "return ErrNew"}
			m.Status = mutant.Excluded
			p.Files, p.Mutants = append(p.Files, file), append(p.Mutants, m)
		}
	}
	roots := func(roots ...string) []change { return []change{func(p *Population) { p.Roots = roots }} }
	var (
		deleteB     = func(p *Population) { p.dropFile("sub/b.go") }
		hideB       = func(p *Population) { deleteB(p); p.Dormant = is("sub/b.go") }
		leaveOutB   = func(p *Population) { deleteB(p); p.InScope = is("a.go"); p.Roots = []string{"."} }
		dropA3      = func(p *Population) { p.dropSite("a3") }
		excludeB1   = func(p *Population) { p.find("b1").Status = mutant.Excluded }
		onlyReturns = func(p *Population) { p.Scope.Operators = p.Scope.Operators[:1] }
		onWindows   = func(p *Population) { p.Scope.OS = "windows" }
	)
	const (
		goneB = "sub/b.go: gone: b1 refusal.return: return ErrEmpty"
		newly = ": newly excluded: n1 refusal.return: return ErrNew"
	)
	for name, test := range map[string]struct {
		pin, now []change
		compared int
		shrank   string
	}{
		"nothing changed":                     {compared: 3},
		"from another folder":                 {now: []change{(*Population).moveIntoSub}, compared: 3},
		"a site was added":                    {pin: []change{dropA3}, compared: 2},
		"a site was reworded":                 {now: []change{func(p *Population) { p.find("a3").ID = "other" }}, compared: 3},
		"a site was removed":                  {now: []change{dropA3}, compared: 3, shrank: "a.go: gone: a3 refusal.pass in Check: return err"},
		"a file was deleted":                  {now: []change{deleteB}, compared: 3, shrank: goneB},
		"a site changed files":                {now: []change{func(p *Population) { p.find("b1").File = "a.go" }}, compared: 3},
		"left out, though under the patterns": {now: []change{leaveOutB, func(p *Population) { p.Under = is("sub/b.go") }}, compared: 3, shrank: goneB},
		"left out, and pinned by its name":    {pin: roots("a.go", "sub/b.go"), now: []change{leaveOutB, func(p *Population) { p.Under = is("sub/b.go") }}, compared: 2},
		"no longer named by the config":       {now: []change{leaveOutB, func(p *Population) { p.Whole, p.Under = true, is("a.go") }}, compared: 3, shrank: goneB},

		"narrower patterns": {now: []change{leaveOutB}, compared: 2},
		"fewer operators":   {now: []change{onlyReturns, dropA3}, compared: 2},
		"another revision":  {now: []change{dropA3, func(p *Population) { p.Scope.Operators[1].Revision++ }}, compared: 2},
		"more operators hide nothing": {
			pin: []change{onlyReturns}, now: []change{func(p *Population) { p.find("b1").Operator = "refusal.pass" }}, compared: 2, shrank: goneB,
		},

		"dormant under the same build": {now: []change{hideB}, compared: 3, shrank: goneB},
		"dormant on another system":    {now: []change{hideB, onWindows}, compared: 2},
		"dormant on another processor": {now: []change{hideB, func(p *Population) { p.Scope.Arch = "arm64" }}, compared: 2},
		"dormant under other tags":     {now: []change{hideB, func(p *Population) { p.Scope.Tags = []string{"x"} }}, compared: 2},
		"deleted on another system":    {now: []change{deleteB, onWindows}, compared: 3, shrank: goneB},

		"one more exclusion":  {now: []change{excludeB1}, compared: 3, shrank: strings.Replace(goneB, "gone", "newly excluded", 1)},
		"the same exclusions": {pin: []change{excludeB1}, now: []change{excludeB1}, compared: 3},
		"one exclusion fewer": {pin: []change{excludeB1}, compared: 3},

		"excluded in a new file":            {now: []change{addExcluded("new/n.go")}, compared: 3, shrank: "new/n.go" + newly},
		"excluded under a pinned tree":      {pin: roots("sub/..."), now: []change{addExcluded("sub/x/n.go")}, compared: 3, shrank: "sub/x/n.go" + newly},
		"excluded beside a pinned tree":     {pin: roots("sub/..."), now: []change{addExcluded("subway/n.go")}, compared: 3},
		"excluded in a pinned folder":       {pin: roots("."), now: []change{addExcluded("n.go")}, compared: 3, shrank: "n.go" + newly},
		"excluded below a pinned folder":    {pin: roots("."), now: []change{addExcluded("sub/n.go")}, compared: 3},
		"excluded in a pinned, empty file":  {pin: roots("./empty.go"), now: []change{addExcluded("empty.go")}, compared: 3, shrank: "empty.go" + newly},
		"excluded above the root":           {now: []change{addExcluded("../n.go")}, compared: 3},
		"excluded in a file that woke up":   {now: []change{addExcluded("w_windows.go"), onWindows}, compared: 3},
		"excluded in a file that was woken": {now: []change{addExcluded("w_windows.go")}, compared: 3, shrank: "w_windows.go" + newly},
		"excluded, new, on another system":  {now: []change{addExcluded("n.go"), onWindows}, compared: 3, shrank: "n.go" + newly},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			write(t, root, "w_windows.go", "")
			before, now := subject(root), subject(root)
			before.Dormant = is("w_windows.go")
			for _, change := range test.pin {
				change(before)
			}
			for _, change := range test.now {
				change(now)
			}
			_, sites, err := before.Pin()
			if err != nil {
				t.Fatal(err)
			}
			want := &mutant.Lock{Pinned: sites, Compared: test.compared}
			if test.shrank != "" {
				want.Shrank = []string{test.shrank}
			}
			if got, err := now.CheckLock(true); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("unpinned: got %+v, %v; want %+v", got, err, want)
			}
			if _, err := now.CheckLock(false); (err != nil) != (test.shrank != "") {
				t.Errorf("pinned: got %v", err)
			}
		})
	}
}

func TestAShrinkingNamesFilesAndSites(t *testing.T) {
	p := subject(t.TempDir())
	if _, _, err := p.Pin(); err != nil {
		t.Fatal(err)
	}
	p.dropSite("a2")
	p.dropFile("sub/b.go")
	p.find("a3").Status = mutant.Excluded
	p.moveIntoSub()
	_, err := p.CheckLock(false)
	wantInvalid(t, err, mutant.PopulationShrank, `there is less to score than ../naysay.lock records
../a.go: gone: a2 refusal.return in Check: return fmt.Errorf("too old", age)
b.go: gone: b1 refusal.return: return ErrEmpty
../a.go: newly excluded: a3 refusal.pass in Check: return err`)
	if invalid, ok := errors.AsType[*mutant.Invalid](err); !ok || !strings.Contains(invalid.Hint, "naysay pin") || !strings.Contains(invalid.Hint, "--unpinned") {
		t.Errorf("the hint lacks a way out: %#v", err)
	}

	// Pinning again replaces the lock, also with less.
	if _, _, err := p.Pin(); err != nil {
		t.Fatal(err)
	}
	if got, err := p.CheckLock(false); err != nil || got.Pinned != 1 {
		t.Errorf("after a new pin: got %+v, %v", got, err)
	}
}
