package population

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
)

// swept returns the subject after a sweep that caught all but the given mutants.
func swept(root string, uncaught ...string) *Population {
	p := subject(root)
	for _, m := range p.Selected() {
		m.Status = mutant.Caught
	}
	for _, id := range uncaught {
		p.find(id).Status = mutant.Survived
	}
	return p
}

func mustPin(t *testing.T, pin func() (string, int, error)) {
	t.Helper()
	if _, _, err := pin(); err != nil {
		t.Fatal(err)
	}
}

func wantKnown(t *testing.T, root, want string) {
	t.Helper()
	p := subject(root)
	known, err := p.Ratchet()
	if err != nil {
		t.Fatal(err)
	}
	if got := ids(filter(p.Mutants, func(m *mutant.Mutant) bool { return known(m.ID) })); got != want {
		t.Errorf("the ratchet knows %q, want %q", got, want)
	}
}

func TestPinUncaughtRecordsWhatCountsAgainst(t *testing.T) {
	root := t.TempDir()
	for _, status := range mutant.Statuses {
		p := swept(root)
		p.find("a3").Status = status
		mustPin(t, p.PinUncaught)
		wantKnown(t, root, map[mutant.Status]string{mutant.Survived: "a3", mutant.Unfired: "a3", mutant.Flaky: "a3"}[status])
	}
}

func TestARatchetNeedsARecord(t *testing.T) {
	p := swept(t.TempDir(), "a2")
	_, err := p.Ratchet()
	wantMistake(t, err, "--ratchet needs naysay.lock, and there is none", "naysay pin --uncaught")
	mustPin(t, p.Pin)
	_, err = p.Ratchet()
	wantMistake(t, err, "--ratchet needs a record of the uncaught mutants, and naysay.lock has none", "naysay pin --uncaught")
	write(t, p.Root, config.LockName, "version 1\nratchet\n")
	_, err = p.Ratchet()
	wantMistake(t, err, "naysay.lock:2:1: the lock is cut short", "naysay pin")
}

func TestAPlainPinNeitherLosesNorAddsToTheRecord(t *testing.T) {
	root := t.TempDir()
	mustPin(t, swept(root, "a2", "b1").PinUncaught)
	mustPin(t, swept(root, "a3").Pin)
	wantKnown(t, root, "a2 b1")

	// A site that goes and comes back is new, and the emptied record is still one.
	p := subject(root)
	p.dropSite("a2")
	p.dropSite("b1")
	mustPin(t, p.Pin)
	mustPin(t, subject(root).Pin)
	wantKnown(t, root, "")
}

func TestSettlingAConflictKeepsTheRecord(t *testing.T) {
	root := t.TempDir()
	mustPin(t, swept(root, "a2", "b1").PinUncaught)
	text, err := os.ReadFile(filepath.Join(root, config.LockName))
	if err != nil {
		t.Fatal(err)
	}
	conflict := "<<<<<<< HEAD\n  site a3 refusal.pass uncaught uncaught\n=======\n>>>>>>> theirs\nfile sub/b.go"
	write(t, root, config.LockName, strings.Replace(string(text), "file sub/b.go", conflict, 1))
	mustPin(t, subject(root).Pin)
	wantKnown(t, root, "a2 b1")
}
