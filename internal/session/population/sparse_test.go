package population

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
)

// sparse pins a whole checkout in which b1 is a gap, and returns it without the folder sub, and the lock's text.
func sparse(t *testing.T) (*Population, string) {
	t.Helper()
	root := t.TempDir()
	write(t, root, "sub/w_windows.go", "")
	whole, p := subject(root), subject(root)
	whole.find("b1").Status, whole.Dormant = mutant.Survived, is("sub/w_windows.go")
	whole.Roots, p.Roots = []string{".", "sub/..."}, []string{"."}
	_, _, err := whole.PinUncaught()
	text, unread := whole.lockText()
	if err := errors.Join(err, unread, os.RemoveAll(filepath.Join(root, "sub"))); err != nil {
		t.Fatal(err)
	}
	p.dropFile("sub/b.go")
	p.Absent = func(file string) bool { return strings.HasPrefix(file, "sub") }
	return p, text
}

func TestAnAbsentFileIsNotCompared(t *testing.T) {
	p, _ := sparse(t)
	if got, err := p.CheckLock(false); err != nil || got.Compared != 2 || got.Pinned != 3 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestACopyDoesNotTakeTheMarkOfAnAbsentSite(t *testing.T) {
	p, _ := sparse(t)
	p.Mutants = append(p.Mutants, &mutant.Mutant{ID: "n1", File: "a.go", Operator: "refusal.return", Original: "return ErrEmpty"})
	if known, err := p.Ratchet(); err != nil || known("n1") {
		t.Errorf("the copy is allowed, or %v", err)
	}
}

func TestWhatTheConfigSaysOfAbsentFiles(t *testing.T) {
	p, _ := sparse(t)
	if _, err := p.Exclude([]config.Exclude{{File: "sub/b.go", Fragment: "ErrEmpty", Matches: 1}, {Folder: "sub"}}); err != nil {
		t.Error(err)
	}
	_, _, err := p.Declare([]config.Declared{{File: "sub/b.go", Find: "a", Replace: "b"}})
	wantInvalid(t, err, mutant.ToolFailed, "a [[mutant]] edits a file that this sparse checkout leaves out\nsub/b.go")
}

func TestPinKeepsAbsentFiles(t *testing.T) {
	for _, pin := range []func(*Population) (string, int, error){(*Population).Pin, (*Population).PinUncaught} {
		p, want := sparse(t)
		_, _, err := pin(p)
		if got, _ := p.lockText(); err != nil || got != want {
			t.Errorf("%v: got\n%s\nwant\n%s", err, got, want)
		}
	}
}

func TestANarrowerPinDropsAbsentFilesToo(t *testing.T) {
	for _, narrow := range []func(*Population){func(p *Population) { p.InScope = is("a.go") }, func(p *Population) { p.Scope.Operators = p.Scope.Operators[1:] }} {
		p, _ := sparse(t)
		narrow(p)
		_, _, err := p.Pin()
		if got, _ := p.lockText(); err != nil || strings.Contains(got, "sub/b.go") {
			t.Errorf("%v: got\n%s", err, got)
		}
	}
}

func TestPinRefusesToLoseAbsentFiles(t *testing.T) {
	for why, edit := range map[string]*strings.Replacer{
		"it is damaged": strings.NewReplacer("\nend\n", "\n=======\n"),
		"it is for another system or other build tags": strings.NewReplacer("os linux", "os darwin"),
		"it does not record their gaps":                strings.NewReplacer("ratchet\n", "", " uncaught\n", "\n"),
		"it was pinned with other operators":           strings.NewReplacer("refusal.pass 2", "refusal.pass 1"),
	} {
		p, text := sparse(t)
		write(t, p.Root, config.LockName, edit.Replace(text))
		_, _, err := p.PinUncaught()
		wantInvalid(t, err, mutant.ToolFailed, "naysay.lock pins files that this sparse checkout leaves out, and their sites cannot be kept, since "+why+"\nsub/b.go")
		if got, _ := p.lockText(); got != edit.Replace(text) {
			t.Errorf("%s: the lock became\n%s", why, got)
		}
	}
	p := subject(t.TempDir())
	p.Absent = is(config.LockName)
	_, _, err := p.Pin()
	wantInvalid(t, err, mutant.ToolFailed, "pinning would replace a lock that this sparse checkout leaves out\nnaysay.lock")
}

func TestTheHintNamesEachFolderOnce(t *testing.T) {
	files := []string{"-x/a.go", "a b/c.go", "top.go"}
	for i := range maxNamed {
		files = append(files, fmt.Sprintf("z/%d.go", i))
	}
	if got := mutant.AsInvalid(NotCheckedOut([]string{"../../up.go"}, "why")); got.Hint != "run `git sparse-checkout add ../../up.go`" {
		t.Errorf("got %+v", got)
	}
	got := mutant.AsInvalid(NotCheckedOut(files, "why"))
	if got.Hint != "run `git sparse-checkout add 'a b' ./-x top.go z`" || !strings.HasSuffix(got.Detail, "\nand 3 other files") {
		t.Errorf("got %+v", got)
	}
}
