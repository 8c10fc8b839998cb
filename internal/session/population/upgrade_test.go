package population

import (
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
)

// upgraded is the subject as a later naysay finds it: with a stop after a2, a scope, and b1 replaced by a new edit.
func upgraded(root string) *Population {
	p := subject(root)
	p.find("a2").CheckLine, p.find("b1").Retired, p.find("b1").End = 3, true, 9
	for _, m := range []*mutant.Mutant{
		{ID: "stop", File: "a.go", Line: 6, Operator: "refusal.fallthrough", Original: "return", Guard: "age > limit", GuardLine: 3, CheckLine: 3},
		{ID: "scope", File: "a.go", Line: 7, Operator: "refusal.scope", Original: "load(owner)", CheckLine: 7},
		{ID: "new", File: "sub/b.go", Line: 5, End: 9, Operator: "refusal.statement", Original: "return ErrEmpty"},
	} {
		p.Mutants, p.Operators = append(p.Mutants, m), append(p.Operators, m.Operator)
		p.Scope.Operators = append(p.Scope.Operators, mutant.Operator{Name: m.Operator, Revision: 1})
	}
	return p
}

func knownIn(t *testing.T, p *Population) string {
	known, err := p.Ratchet()
	if err != nil {
		t.Fatal(err)
	}
	return ids(filter(p.Selected(), func(m *mutant.Mutant) bool { return known(m.ID) }))
}

func TestNewOperatorsCountFromTheNextPin(t *testing.T) {
	root := t.TempDir()
	mustPin(t, swept(root, "a3").PinUncaught)
	p := upgraded(root)
	if lock, err := p.CheckLock(false); err != nil || strings.Join(lock.Lacks, " ") != "refusal.fallthrough refusal.scope refusal.statement" {
		t.Fatalf("got %+v, %v", lock, err)
	}
	if got := knownIn(t, p); got != "a3 stop scope new" {
		t.Errorf("before the pin, the ratchet allows %s", got)
	}
	mustPin(t, p.Pin)
	if lock, err := p.CheckLock(false); err != nil || lock.Lacks != nil || knownIn(t, p) != "a3" {
		t.Errorf("after the pin: %+v, %v, and the ratchet allows %s", lock, err, knownIn(t, p))
	}
	// From now on, a site that turns into one that is not mutated is a loss.
	p.find("a2").Retired = true
	if _, err := p.CheckLock(false); !mutant.HasReason(err, mutant.PopulationShrank) {
		t.Errorf("got %v", err)
	}
}

func excludedIn(p *Population) string {
	return ids(filter(p.Selected(), func(m *mutant.Mutant) bool { return m.Status == mutant.Excluded }))
}

func TestAnExclusionKeepsItsCountAndItsGuard(t *testing.T) {
	for _, c := range []struct {
		config.Exclude
		want string
	}{
		{config.Exclude{File: "a.go", Fragment: "age > limit", Matches: 1}, "a2 stop"},
		{config.Exclude{File: "a.go", Fragment: "age > limit", Matches: 2}, "a2 stop"},
		{config.Exclude{File: "a.go", Fragment: "load(", Matches: 1}, "a3"},
		{config.Exclude{File: "a.go", Fragment: "load(owner)", Matches: 1}, "scope"},
		{config.Exclude{File: "sub/b.go", Fragment: "ErrEmpty", Matches: 1}, "new"},
		{config.Exclude{Folder: "sub"}, "new"},
	} {
		p := upgraded(t.TempDir())
		write(t, p.Root, "sub/b.go", "")
		if _, err := p.Exclude([]config.Exclude{c.Exclude}); err != nil || excludedIn(p) != c.want {
			t.Errorf("%+v: excluded %q, %v", c.Exclude, excludedIn(p), err)
		}
	}
}

func TestACommentKeepsItsRefusal(t *testing.T) {
	p := upgraded(t.TempDir())
	p.Ignores = []mutant.Ignore{{File: "a.go", Line: 7, Text: "it cannot fail"}}
	if _, err := p.Exclude(nil); err != nil || excludedIn(p) != "a3 scope" {
		t.Errorf("excluded %q, %v", excludedIn(p), err)
	}
}

func TestAFolderThatIsLeftOut(t *testing.T) {
	root, leftOut := t.TempDir(), []config.Exclude{{Folder: "sub", Reason: "examples", Place: "naysay.toml:1:1"}}
	_, err := subject(root).Exclude(leftOut)
	wantInvalid(t, err, mutant.ExclusionMismatch, "naysay.toml:1:1: there is no folder sub")

	write(t, root, "sub/b.go", "")
	mustPin(t, subject(root).Pin)
	p := subject(root)
	_, _ = p.Exclude(leftOut)
	if _, err := p.CheckLock(false); err == nil || !strings.Contains(err.Error(), "sub/b.go: newly excluded: b1") {
		t.Errorf("leaving out a pinned site: %v", err)
	}
	mustPin(t, p.Pin)
	p.Mutants = append(p.Mutants, &mutant.Mutant{ID: "b2", File: "sub/b.go", Operator: "refusal.return", Original: "return ErrOther"})
	_, _ = p.Exclude(leftOut)
	if _, err := p.CheckLock(false); err != nil || excludedIn(p) != "b1 b2" {
		t.Errorf("a new site there: %v, with %q excluded", err, excludedIn(p))
	}
}
