package population

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/mutant"
)

const sample = "# Written by `naysay pin`. A sweep stops if one of these sites is gone,\n" + `# or if another is excluded.
version 1
pattern ./...
root ./...
operator refusal.pass 2
operator refusal.return 1
tag a
tag b
os linux
arch amd64
dormant sub/b_windows.go

file a.go
  site a3 refusal.pass Check "return err" guard "err := load(); err != nil" excluded
  site a2 refusal.return Check ` + "`return fmt.Errorf(\"too old\", age)`" + ` guard "age > limit"

file sub/b.go
  site b1 refusal.return "" "return ErrEmpty"

end
`

func sampleSubject(root string) *Population {
	p := subject(root)
	p.Scope.Tags = []string{"b", "a"}
	p.find("a3").Status = mutant.Excluded
	return p
}

func TestPin(t *testing.T) {
	for name, change := range map[string]func(*Population){
		"plain":               func(*Population) {},
		"from another folder": (*Population).moveIntoSub,
		"without roots":       func(p *Population) { p.Roots = nil },
		"after code has moved": func(p *Population) {
			slices.Reverse(p.Mutants)
			p.find("a2").Line += 100
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := sampleSubject(t.TempDir())
			for _, file := range []string{config.LockName, "a.go", "sub/b_windows.go", "README.md", ".cache/x.go", "testdata/x.go"} {
				write(t, p.Root, file, "")
			}
			p.InScope = func(file string) bool { return !strings.HasPrefix(file, "testdata/") }
			p.Dormant = func(file string) bool { return file != "a.go" }
			change(p)
			path, sites, err := p.Pin()
			if err != nil || sites != 3 || path != filepath.Join(p.Root, config.LockName) {
				t.Fatalf("got %s, %d, %v", path, sites, err)
			}
			if got, err := os.ReadFile(path); err != nil || string(got) != sample {
				t.Errorf("got %v and\n%s", err, got)
			}
		})
	}
}

func TestPinRefusals(t *testing.T) {
	p := subject(filepath.Join(t.TempDir(), "missing"))
	if _, _, err := p.Pin(); err == nil || !strings.HasPrefix(err.Error(), "cannot write naysay.lock: ") {
		t.Errorf("without a folder: got %v", err)
	}
	p.Scope.Operators = nil
	_, _, err := p.Pin()
	wantInvalid(t, err, mutant.NoMutants, "there is no site to pin, and an empty lock would notice nothing")
}

func TestLocksAsEditorsSaveThem(t *testing.T) {
	for _, text := range []string{
		"\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), strings.TrimSpace(sample),
		strings.ReplaceAll(sample, "  site", "\tsite"), strings.ReplaceAll(sample, "\n", " \n\n"),
	} {
		p := sampleSubject(t.TempDir())
		write(t, p.Root, config.LockName, text)
		if got, err := p.CheckLock(false); err != nil || !reflect.DeepEqual(got, &mutant.Lock{Pinned: 3, Compared: 3}) {
			t.Errorf("got %+v, %v for %q", got, err, text)
		}
	}
}

// damages gives each message from its line on.
var damages = []struct{ old, new, message string }{
	{sample, "", "1:1: the lock is empty"},
	{sample, "# a\n\n", "2:1: the lock is empty"},
	{sample, "#\x00", "1:2: the file has NUL bytes"},
	{"end\n", "", "20:1: the lock is cut short"},
	{"end\n", "end\nfile c.go", `22:1: the lock goes on after "end"`},
	{"file a.go", "<<<<<<< HEAD\nfile a.go", "14:1: the lock has a merge conflict"},
	{"file a.go", "=======\nfile a.go", "14:1: the lock has a merge conflict"},
	{"version 1\n", "", `3:1: a lock starts with "version", not "pattern"`},
	{"version 1", "version 2", "3:1: version 2 needs a newer naysay"},
	{"version 1", "version 0", `3:1: unknown version "0"`},
	{"version 1", "version one", `3:1: unknown version "one"`},
	{"tag a", "tags a", `8:1: unknown keyword "tags"`},
	{"tag a", "tag a b", `8:1: "tag" takes 1 word, not 2`},
	{"tag a", "version 1", `8:1: "version" appears twice`},
	{"tag a", "os plan9", `10:1: "os" appears twice`},
	{"tag a", "arch arm", `11:1: "arch" appears twice`},
	{"tag a", "operator refusal.pass 3", `8:1: the operator "refusal.pass" appears twice`},
	{"pass 2", "pass two", `6:1: the revision of "refusal.pass" must be a whole number`},
	{"os linux\n", "", `20:1: the lock has no "os" line`},
	{"arch amd64\n", "", `20:1: the lock has no "arch" line`},
	{"root ./...\n", "", `20:1: the lock has no "root" line`},
	{sample[strings.Index(sample, "file a.go"):], "end", `14:1: the lock has no "site" line`},
	{"operator refusal.pass 2\n", "", `14:1: the site's operator "refusal.pass" is not in the lock's scope`},
	{"file a.go\n", "", "14:1: a site comes before any file"},
	{"file a.go", "file ./a.go", `14:1: "./a.go" is not a clean, relative path`},
	{"file a.go", "file /a.go", `14:1: "/a.go" is not a clean, relative path`},
	{"file sub/b.go", "file a.go", `18:1: the file "a.go" appears twice`},
	{"site a2", "site a3", `16:1: the site "a3" appears twice`},
	{` "return err" guard "err := load(); err != nil" excluded`, "", `15:1: "site" takes 4 words, not 3`},
	{`nil" excluded`, "nil", "15:1: a quoted string is broken"},
	{`" excluded`, `" exclded`, `15:1: unknown mark "exclded"`},
	{`" excluded`, `" uncaught`, `15:1: a site is marked "uncaught", but no "ratchet" line`},
}

func TestDamagedLocks(t *testing.T) {
	for _, test := range damages {
		t.Run(test.message, func(t *testing.T) {
			p := sampleSubject(t.TempDir())
			p.moveIntoSub()
			write(t, p.Root, config.LockName, strings.Replace(sample, test.old, test.new, 1))
			hint := "naysay pin"
			if strings.Contains(test.message, "newer") {
				hint = "upgrade"
			} else if strings.Contains(test.message, "NUL") {
				hint = "UTF-8"
			}
			// Not even --unpinned lets damage through.
			_, err := p.CheckLock(true)
			wantMistake(t, err, "../naysay.lock:"+test.message, hint)
		})
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for n := range len(strings.TrimSpace(sample)) {
		_, err := parseLock("naysay.lock", sample[:n])
		wantMistake(t, err, "naysay.lock:", "naysay pin")
	}
}

// anyPopulation draws a population whose names hold whatever a name may hold.
func anyPopulation(t *rapid.T, root string) *Population {
	text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("a \t\r\n\"`'\\#=\ufeff\u00a0"))), rapid.Just("\xff"))
	name := rapid.Map(text, func(s string) string { return strings.ReplaceAll(s, "/", "") + ".go" })
	p := subject(root)
	p.Scope.Patterns = rapid.SliceOf(text).Draw(t, "patterns")
	p.Scope.Tags = rapid.SliceOf(text).Draw(t, "tags")
	p.Files = rapid.SliceOfNDistinct(name, 1, 4, rapid.ID).Draw(t, "files")
	p.Mutants = nil
	var ids mutant.IDs
	for range rapid.IntRange(1, 12).Draw(t, "sites") {
		m := &mutant.Mutant{
			ID: ids.Next(), File: rapid.SampledFrom(p.Files).Draw(t, "file"),
			Operator: rapid.SampledFrom(p.Scope.Operators).Draw(t, "operator").Name,
			Function: text.Draw(t, "function"), Original: text.Draw(t, "original"), Guard: text.Draw(t, "guard"),
		}
		m.Status = rapid.SampledFrom([]mutant.Status{"", mutant.Excluded}).Draw(t, "status")
		p.Mutants = append(p.Mutants, m)
	}
	return p
}

func TestTheLockRoundTrips(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		p := anyPopulation(t, root)
		path, _, err := p.Pin()
		if err != nil {
			t.Fatal(err)
		}
		text, err := textfile.Read(path, "lock", maxLockSize)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := parseLock("lock", string(text)); err != nil || !reflect.DeepEqual(got, p.snapshot()) {
			t.Fatalf("got %+v, %v from\n%s", got, err, text)
		}
	})
}

func TestLosingAnySiteIsNoticed(t *testing.T) {
	root := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		p := anyPopulation(t, root)
		if _, _, err := p.Pin(); err != nil {
			t.Fatal(err)
		}
		if got, err := p.CheckLock(false); err != nil || got.Compared != len(p.Mutants) {
			t.Fatalf("unchanged: got %+v, %v", got, err)
		}
		victim := rapid.SampledFrom(p.Mutants).Draw(t, "victim")
		if victim.Status == "" && rapid.Bool().Draw(t, "exclude") {
			victim.Status = mutant.Excluded
		} else {
			p.dropSite(victim.ID)
		}
		_, err := p.CheckLock(false)
		if err == nil || !strings.HasPrefix(err.Error(), "population-shrank") || !strings.Contains(err.Error(), victim.ID) {
			t.Fatalf("got %v", err)
		}
	})
}

func FuzzParseLock(f *testing.F) {
	f.Add(sample)
	for _, test := range damages {
		f.Add(strings.Replace(sample, test.old, test.new, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := parseLock("lock", text)
		if err != nil {
			wantMistake(t, err, "lock:", "naysay")
			return
		}
		if second, err := parseLock("lock", string(first.bytes())); err != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("read %+v, and once written back %+v, %v", first, second, err)
		}
	})
}
