package population

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
)

func TestMain(m *testing.M) {
	// Defaults, which the command line may override.
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// subject returns a fresh population in root: two files with sites, one
// without, and a mutant of an operator that is not selected.
func subject(root string) *Population {
	return &Population{
		Dir: root, Root: root,
		Files: []string{"a.go", "empty.go", "sub/b.go"},
		Mutants: []*mutant.Mutant{
			{ID: "a1", File: "a.go", Line: 3, Col: 5, Operator: "compare.negate", Function: "Check", Original: "age > limit"},
			{ID: "a2", File: "a.go", Line: 4, Col: 3, Operator: "refusal.return", Function: "Check", Original: "return fmt.Errorf(\"too old\",\r\n\t\tage)", Guard: "age > limit", GuardLine: 3},
			{ID: "a3", File: "a.go", Line: 8, Col: 3, Operator: "refusal.pass", Function: "Check", Original: "return err", Guard: "err := load(); err != nil", GuardLine: 7},
			{ID: "b1", File: "sub/b.go", Line: 5, Col: 2, Operator: "refusal.return", Original: "return ErrEmpty"},
		},
		Scope: mutant.Scope{
			Patterns:  []string{"./..."},
			Operators: []mutant.Operator{{Name: "refusal.return", Revision: 1}, {Name: "refusal.pass", Revision: 2}},
			OS:        "linux", Arch: "amd64",
		},
		Operators: []string{"arith.swap", "compare.boundary", "compare.negate", "logic.force", "refusal.pass", "refusal.return"},
		Roots:     []string{"./..."},
		InScope:   func(string) bool { return true },
		Under:     func(string) bool { return false },
		Dormant:   func(string) bool { return false },
	}
}

func (p *Population) find(id string) *mutant.Mutant {
	return p.Mutants[slices.IndexFunc(p.Mutants, func(m *mutant.Mutant) bool { return m.ID == id })]
}

func (p *Population) dropSite(id string) {
	p.Mutants = filter(p.Mutants, func(m *mutant.Mutant) bool { return m.ID != id })
}

func (p *Population) dropFile(file string) {
	p.Files = filter(p.Files, func(f string) bool { return f != file })
	p.Mutants = filter(p.Mutants, func(m *mutant.Mutant) bool { return m.File != file })
}

// moveIntoSub makes p a run that was started in the folder sub.
func (p *Population) moveIntoSub() {
	move := func(file string) string { return strings.TrimPrefix("../"+file, "../sub/") }
	p.Dir = filepath.Join(p.Root, "sub")
	for i, file := range p.Files {
		p.Files[i] = move(file)
	}
	for _, m := range p.Mutants {
		m.File = move(m.File)
	}
}

func selecting(names ...string) func(*Population) {
	return func(p *Population) {
		p.Scope.Operators = nil
		for _, name := range names {
			p.Scope.Operators = append(p.Scope.Operators, mutant.Operator{Name: name, Revision: 1})
		}
	}
}

func is(name string) func(string) bool { return func(file string) bool { return file == name } }

func ids(mutants []*mutant.Mutant) string {
	var all []string
	for _, m := range mutants {
		all = append(all, m.ID)
	}
	return strings.Join(all, " ")
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func wantInvalid(t *testing.T, err error, reason mutant.Reason, detail string) {
	t.Helper()
	invalid, ok := errors.AsType[*mutant.Invalid](err)
	if !ok || invalid.Reason != reason || invalid.Detail != detail || invalid.Hint == "" {
		t.Errorf("got %v\nwant %s: %s", err, reason, detail)
	}
}

func wantMistake(t *testing.T, err error, start, hint string) {
	t.Helper()
	mistake, ok := errors.AsType[*usage.Error](err)
	if !ok || !strings.HasPrefix(mistake.Message, start) || !strings.Contains(mistake.Hint, hint) {
		t.Errorf("got %#v\nwant a usage error that starts with %q and hints at %q", err, start, hint)
	}
}

func TestSelected(t *testing.T) {
	if got := ids(subject(t.TempDir()).Selected()); got != "a2 a3 b1" {
		t.Errorf("got %s", got)
	}
}

func TestShortKeepsRunesWhole(t *testing.T) {
	if got, want := short("x\n\t"+strings.Repeat("ö", 80)), "x "+strings.Repeat("ö", 67)+"..."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
