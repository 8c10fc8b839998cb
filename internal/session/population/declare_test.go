package population

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
)

// tables declares a mutant for each file, find and replace. The nth is on line n.
func tables(edits ...[3]string) []config.Declared {
	var all []config.Declared
	for i, e := range edits {
		all = append(all, config.Declared{Invariant: "holds", File: e[0], Find: e[1], Replace: e[2], Place: fmt.Sprintf("naysay.toml:%d:1", i+1)})
	}
	return all
}

func mustDeclare(t *testing.T, p *Population, edits ...[3]string) []*mutant.Mutant {
	t.Helper()
	mutants, _, err := p.Declare(tables(edits...))
	if err != nil {
		t.Fatal(err)
	}
	return mutants
}

func TestDeclare(t *testing.T) {
	p := subject(t.TempDir())
	write(t, p.Root, "q.sql", "abc")
	write(t, p.Root, "sub/b.go", "\ufeff// ö\n\tö := a && b\n")
	p.moveIntoSub()
	mutants, files, err := p.Declare(tables([3]string{"sub/b.go", " && b", ""}, [3]string{"q.sql", "a", "x"}, [3]string{"q.sql", "a", "y"}))
	if err != nil || len(mutants) != 3 || !reflect.DeepEqual(mutants, p.Declared) || mutants[1].ID == mutants[2].ID {
		t.Fatalf("got %v, %v", mutants, err)
	}
	want := mutant.Mutant{
		ID: mutants[0].ID, File: "b.go", Line: 2, Col: 9, Start: 17, End: 22, Original: " && b", Operator: "declared", Invariant: "holds",
	}
	if !reflect.DeepEqual(*mutants[0], want) {
		t.Errorf("got  %+v\nwant %+v", *mutants[0], want)
	}
	abc := mutant.File{Path: "../q.sql", SHA256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"}
	if len(files) != 2 || files[0] != abc || files[1].Path != "b.go" {
		t.Errorf("got the files %v", files)
	}

	other := subject(t.TempDir())
	write(t, other.Root, "sub/b.go", "\r\n\r\nx := a &&\r\n\tb\r\n")
	if id := mustDeclare(t, other, [3]string{"sub/b.go", " &&\n\tb", ""})[0].ID; id != want.ID {
		t.Errorf("moved, reformatted and from another folder, the id is %s, not %s", id, want.ID)
	}
}

func TestDeclaredEdits(t *testing.T) {
	for _, test := range []struct{ file, text, find, replace, want string }{
		{"f", "a\r\nb\r\nc\r\n", "a\nb", "x\ny\r\nz", "x\r\ny\r\nz\r\nc\r\n"},
		{"f", "a\r\nb\r\n", "\nb\n", "-", "a-"},
		{"f", "a\r\nb", "b", "x\ny", "a\r\nx\r\ny"},
		{"f", "a\r\nb\nc\n", "b\nc", "x\ny", "a\r\nx\ny\n"},
		{"f", "a\r\nb", "a\r\nb", "a\nb", "a\nb"},
		{"f.py", "if a:\n  b\n", "  b", "b", "if a:\nb\n"},
		{"f.go", `x = "a b"`, "a b", "ab", `x = "ab"`},
		{"f.go", "return f()", "return f", "return\nf", "return\nf()"},
	} {
		p := subject(t.TempDir())
		write(t, p.Root, test.file, test.text)
		if got := mustDeclare(t, p, [3]string{test.file, test.find, test.replace})[0].Apply([]byte(test.text)); string(got) != test.want {
			t.Errorf("%q: got %q", test, got)
		}
	}
}

func TestLineEndsDoNotChangeAnEdit(t *testing.T) {
	root := t.TempDir()
	text := rapid.StringOf(rapid.RuneFrom([]rune("aö\n")))
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	rapid.Check(t, func(rt *rapid.T) {
		before, after, replace := "\n"+text.Draw(rt, "before"), text.Draw(rt, "after"), text.Draw(rt, "replace")
		find := text.Draw(rt, "left") + "X" + text.Draw(rt, "right")
		source := crlf(before + find + after)
		write(t, root, "f", source)
		m := mustDeclare(t, subject(root), [3]string{"f", find, replace})[0]
		if got := string(m.Apply([]byte(source))); got != crlf(before+replace+after) || m.Original != crlf(find) || m.Line != 1+strings.Count(before, "\n") {
			rt.Fatalf("got %q from %+v", got, m)
		}
	})
}

func TestEveryDeclaredMismatchIsReported(t *testing.T) {
	p := subject(t.TempDir())
	write(t, p.Root, "a.go", "if a && b { return x }\r\naaa\r\nreturn Y\r\n")
	write(t, p.Root, "sub/many", strings.Repeat("x\n", 11))
	write(t, p.Root, "big", "")
	if err := errors.Join(os.Truncate(filepath.Join(p.Root, "big"), maxDeclaredSize+1), os.Symlink("sub", filepath.Join(p.Root, "link"))); err != nil {
		t.Fatal(err)
	}
	mutants, files, err := p.Declare(tables([][3]string{
		{"a.go", "a && b", "a"},
		{"a.go", " && b {", " {"},
		{"a.go", "c || d", ""},
		{"a.go", "a&&b", ""},
		{"a.go", "return y", ""},
		{"a.go", "A&&B", ""},
		{"a.go", "return", ""},
		{"a.go", "aa", ""},
		{"sub/many", "x", ""},
		{"a.go", "}\naaa", "}\naaa"},
		{"a.go", "b { return x }", "b{\n\treturn x\n}"},
		{"gone.go", "x", ""},
		{"sub", "x", ""},
		{"a.go/x", "x", ""},
		{"big", "x", ""},
		{"link/many", "x", ""},
	}...))
	wantInvalid(t, err, mutant.DeclaredMismatch, `naysay.toml:2:1: a.go: the table at naysay.toml:1:1 makes the same edit
naysay.toml:3:1: a.go: "c || d" does not occur
naysay.toml:4:1: a.go: "a&&b" does not occur; it would but for white space
naysay.toml:5:1: a.go: "return y" does not occur; it would but for letter case
naysay.toml:6:1: a.go: "A&&B" does not occur; it would but for white space and letter case
naysay.toml:7:1: a.go: "return" occurs 2 times, on lines 1, 3; add the text around it
naysay.toml:8:1: a.go: "aa" occurs 2 times, on line 2; add the text around it
naysay.toml:9:1: sub/many: "x" occurs 11 times, on lines 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, ...; add the text around it
naysay.toml:10:1: a.go: replace is the same as find, so nothing would change
naysay.toml:11:1: a.go: replace differs from find only in white space, so nothing would change
naysay.toml:12:1: gone.go: the file does not exist
naysay.toml:13:1: sub: that is a folder, not a file
naysay.toml:14:1: a.go/x: not a directory
naysay.toml:15:1: big: the file has 16777217 bytes, and the limit is 16 MiB
naysay.toml:16:1: link/many: link is a symbolic link; name the file itself`)
	if mutants != nil || files != nil || p.Declared != nil {
		t.Errorf("got %v and %v, and kept %v", mutants, files, p.Declared)
	}
}

func TestNothingExcludesADeclaredMutant(t *testing.T) {
	p := subject(t.TempDir())
	write(t, p.Root, "sub/b.go", "\n\n\n\n\treturn ErrEmpty\n")
	m := mustDeclare(t, p, [3]string{"sub/b.go", "ErrEmpty", "nil"})[0]
	p.Ignores = []mutant.Ignore{{File: "sub/b.go", Line: 5, Text: "why"}}
	if _, err := p.Exclude([]config.Exclude{exclusion("sub/b.go", "ErrEmpty", 1)}); err != nil || m.Status != "" || p.excluded() != "b1" {
		t.Errorf("got %v and the status %q, with %q marked", err, m.Status, p.excluded())
	}
}

func TestDeletingATableIsAShrinking(t *testing.T) {
	for name, change := range map[string]func(*Population){
		"plain":                func(*Population) {},
		"outside the patterns": func(p *Population) { p.dropFile("a.go"); p.InScope = is("sub/b.go") },
		"with other operators": selecting("compare.negate"),
		"beside a new site": func(p *Population) {
			p.Mutants = append(p.Mutants, &mutant.Mutant{ID: "n1", File: "a.go", Operator: "refusal.return"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			before := subject(t.TempDir())
			write(t, before.Root, "a.go", "x y")
			id := mustDeclare(t, before, [3]string{"a.go", "x", "z"})[0].ID
			mustPin(t, before.Pin)
			now := subject(before.Root)
			change(now)
			_, err := now.CheckLock(false)
			wantInvalid(t, err, mutant.PopulationShrank,
				"there is less to score than naysay.lock records\na.go: gone: "+id+` declared for "holds": x`)
			mustDeclare(t, now, [3]string{"a.go", "y", "z"})
			if got, err := now.CheckLock(false); err != nil || got.Pinned != 4 {
				t.Errorf("with the table reworded: got %+v, %v", got, err)
			}
		})
	}
}

func TestADeclaredMutantAloneIsPinnedButWidensNoScope(t *testing.T) {
	before := subject(t.TempDir())
	write(t, before.Root, "a.go", "x")
	before.Mutants, before.Roots = nil, []string{"sub/..."}
	m := mustDeclare(t, before, [3]string{"a.go", "x", "z"})[0]
	m.Status = mutant.Survived
	mustPin(t, before.PinUncaught)

	now := subject(before.Root)
	now.find("a2").Status = mutant.Excluded
	mustDeclare(t, now, [3]string{"a.go", "x", "z"})
	if got, err := now.CheckLock(false); err != nil || got.Compared != 1 {
		t.Errorf("got %+v, %v", got, err)
	}
	if known, err := now.Ratchet(); err != nil || !known(m.ID) {
		t.Errorf("the ratchet does not know it: %v", err)
	}
}
