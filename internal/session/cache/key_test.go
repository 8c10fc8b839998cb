package cache

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"
)

type fataler interface{ Fatal(...any) }

func must(t fataler, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	must(t, cmd.Run())
}

func key(t fataler, in Inputs) string {
	k, err := new(Keyer).Key(in)
	must(t, err)
	return k
}

func TestAKeyerSeesAnEditThatKeepsTheSizeAndTheTime(t *testing.T) {
	dir, keyer := t.TempDir(), &Keyer{}
	in := Inputs{Trees: []string{dir}}
	shell(t, dir, "echo a >a; touch -t 200001010000 a")
	for range 1000 { // until the file is old enough for its key to be remembered
		if _, _ = keyer.Key(in); keyer.files != nil {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	before, _ := keyer.Key(in)
	shell(t, dir, "echo b >a; touch -t 200001010000 a")
	if after, _ := keyer.Key(in); after == before || after != key(t, in) {
		t.Errorf("the key was %s, and is %s", before, after)
	}
}

func TestWhatChangesTheKeyOfATree(t *testing.T) {
	const result = `printf '{\n  "format": "naysay.sweep/1"}' >`
	for script, changes := range map[string]bool{
		"echo b >a":                        true,
		"chmod +x a":                       true,
		"mv a b":                           true,
		"rm a":                             true,
		"touch new":                        true,
		"mkdir new":                        true,
		"mkfifo new":                       true,
		"rm empty; mkdir empty":            true,
		"rm link; cp ../out link":          true,
		"rm link; ln -s a link":            true,
		"echo b >../out":                   true,
		"touch ../absent":                  true,
		result + "a":                       true,
		result + "../out":                  true,
		result + "testdata/r.json":         true,
		`echo '{"format": "other"}' >r`:    true,
		result + "r.json":                  false,
		`echo '{"format":"naysay.x/1"' >r`: false,
		"touch -t 200101010000 a":          false,
		"chmod g+w a":                      false,
		"touch .git/x testdata/.git":       false,
	} {
		t.Run(script, func(t *testing.T) {
			root := t.TempDir()
			shell(t, root, `mkdir -p t/.git t/testdata; ln -s t tree; echo a >out; cd t
				echo a >a; touch empty; ln -s ../out link; ln -s ../absent dangling; ln -s loop loop; ln -s . self`)
			in := Inputs{Trees: []string{filepath.Join(root, "tree")}}
			before := key(t, in)
			shell(t, filepath.Join(root, "t"), script)
			if got := key(t, in) != before; got != changes {
				t.Errorf("changed: %v, want %v", got, changes)
			}
		})
	}
}

func TestWhichVariablesCount(t *testing.T) {
	dir := t.TempDir()
	// The word SPLIT is split between two reads, and LAST is the very end of its file.
	text := strings.Repeat(" ", bufferSize-2) + `SPLIT os.Getenv("NAMED") xINSIDE INSIDE_x a.b _ PWD OLDPWD SHLVL NAYSAY_CACHE LAST`
	must(t, os.WriteFile(filepath.Join(dir, "a"), []byte(text), 0o644))
	shell(t, dir, `printf HA >b; printf LF >c; echo '{"format": "naysay.sweep/1", "x": "RESULT"}' >r`)
	for counts, names := range map[bool]string{
		true:  "GOFLAGS CGO_ENABLED CC CXX PKG_CONFIG_PATH PATH TZ LANG LC_ALL NAMED SPLIT LAST a.b",
		false: "_ PWD OLDPWD SHLVL NAYSAY_CACHE INSIDE NAME named CCACHE HALF RESULT a.c",
	} {
		for name := range strings.FieldsSeq(names) {
			keys := map[string]bool{}
			for _, environ := range [][]string{nil, {name + "="}, {name + "=1"}, {name + "=2", name + "=1"}} {
				keys[key(t, Inputs{Trees: []string{dir}, Environ: environ})] = true
			}
			if counts && len(keys) != 3 || !counts && len(keys) != 1 {
				t.Errorf("%s gives %d keys", name, len(keys))
			}
		}
	}
}

func TestKeysAreEqualOnlyForEqualInputs(t *testing.T) {
	dir := t.TempDir()
	paths := []string{filepath.Join(dir, "a"), filepath.Join(dir, "b")}
	// Few letters, so that fields often differ only in where they are cut.
	text := rapid.StringOfN(rapid.RuneFrom([]rune("a1:")), 0, 2, -1)
	keyOf := func(t *rapid.T, fields []string) string {
		in := Inputs{Settings: fields[3:], Environ: []string{"GOX=" + fields[2]}}
		for i, path := range paths {
			must(t, os.RemoveAll(path))
			if fields[i] != "a" { // which stands for a missing file
				must(t, os.WriteFile(path, []byte(fields[i]), 0o644))
			}
		}
		in.Files = rapid.Permutation(slices.Concat(paths, paths[:rapid.IntRange(0, 2).Draw(t, "twice")])).Draw(t, "order")
		return key(t, in)
	}
	rapid.Check(t, func(t *rapid.T) {
		a := rapid.SliceOfN(text, 4, 6).Draw(t, "fields")
		b := slices.Clone(a)
		i := rapid.IntRange(0, len(a)-2).Draw(t, "field")
		switch rapid.IntRange(0, 3).Draw(t, "change") {
		case 0:
			b[i] = text.Draw(t, "text")
		case 1:
			b[i], b[i+1] = a[i+1], a[i]
		case 2:
			b[i], b[i+1] = a[i]+a[i+1], ""
		case 3:
			b = append(b, "")
		}
		if same := keyOf(t, a) == keyOf(t, b); same != slices.Equal(a, b) {
			t.Fatalf("%q and %q have the same key: %v", a, b, same)
		}
	})
}

func TestKeyRefusals(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, "touch a b huge")
	tree := Inputs{Trees: []string{dir}}
	if _, err := gather(tree, 4, 0); err != nil {
		t.Errorf("at the limits: %v", err)
	}
	if _, err := gather(tree, 3, 0); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "over 3 files") {
		t.Errorf("too many: %v", err)
	}
	must(t, os.Truncate(filepath.Join(dir, "huge"), MaxBytes+1))
	if _, err := new(Keyer).Key(tree); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "over 1024 MiB") {
		t.Errorf("too large: %v", err)
	}
	if _, err := new(Keyer).Key(Inputs{Files: []string{"a"}}); err == nil || !strings.Contains(err.Error(), "not an absolute path") {
		t.Errorf("relative: %v", err)
	}
	if _, err := new(Keyer).Key(Inputs{Files: []string{filepath.Join(dir, strings.Repeat("x", 300))}}); !errors.Is(err, syscall.ENAMETOOLONG) {
		t.Errorf("neither there nor missing: %v", err)
	}
	// These changed between being listed and being read.
	for path, want := range map[string]error{dir: syscall.EISDIR, dir + "/gone": os.ErrNotExist} {
		if _, err := readAll([]file{{path: path, regular: true}}, newDictionary(nil)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
}

func TestIdentity(t *testing.T) {
	self, err := os.Executable()
	must(t, err)
	program, err := os.ReadFile(self)
	must(t, err)
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "copy"), program, 0o644))
	own, err := ownIdentity()
	must(t, err)
	if got, err := identify(filepath.Join(dir, "copy")); got != own || strings.Count(own, "/") != 3 {
		t.Errorf("a copy is %q, %v; want the build id, %q", got, err, own)
	}

	identities := map[string]bool{}
	for _, script := range []string{"echo a >x; touch -t 200101010000 x", "echo ab >x; touch -t 200101010000 x", "touch x"} {
		shell(t, dir, script)
		id, err := identify(filepath.Join(dir, "x"))
		must(t, err)
		identities[id] = true
	}
	if len(identities) != 3 {
		t.Errorf("three files without a build id gave %v", identities)
	}
}

func TestAnotherBuildHasAnotherKey(t *testing.T) {
	before, original := key(t, Inputs{}), ownIdentity
	t.Cleanup(func() { ownIdentity = original })
	ownIdentity = func() (string, error) { return "other", nil }
	if key(t, Inputs{}) == before {
		t.Error("the key is the same")
	}
	ownIdentity = func() (string, error) { return "", os.ErrPermission }
	if _, err := new(Keyer).Key(Inputs{}); !errors.Is(err, os.ErrPermission) {
		t.Errorf("an unknown build: %v", err)
	}
}

func FuzzScanner(f *testing.F) {
	f.Add("A AB ABC B_ a.b", "AB+xA B_\xffABCD a b", 4)
	f.Add("A B", "A B", 1)
	f.Fuzz(func(t *testing.T, names, text string, cut int) {
		s := newDictionary(strings.Fields(names)).scanner()
		cut = min(max(cut, 0), len(text))
		s.scan([]byte(text[:cut]))
		s.scan([]byte(text[cut:]))
		s.end()
		for _, word := range wordsOf(names) {
			if want := slices.Contains(wordsOf(text), word); s.has(word) != want {
				t.Errorf("%q in %q: want %v", word, text, want)
			}
		}
	})
}

func BenchmarkKey(b *testing.B) {
	source, err := os.ReadFile("key_test.go")
	must(b, err)
	data := slices.Repeat(source, 10<<20/len(source))
	in := Inputs{Files: []string{filepath.Join(b.TempDir(), "a")}, Environ: os.Environ()}
	must(b, os.WriteFile(in.Files[0], data, 0o644))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		key(b, in)
	}
}
