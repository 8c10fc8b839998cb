package cache

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/mutant"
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

func entry(text string) *Whole {
	return &Whole{Verdicts: map[string]mutant.Verdict{
		"a": {Status: mutant.Caught, Witness: &mutant.Witness{Test: text, Output: text}},
		"b": {Status: mutant.Survived, FiredBy: []string{text}, FiredByCount: 1, MaskedBy: &mutant.Ref{File: text}, Reason: text},
	}}
}

func get(s Store, key string) (*Whole, bool) {
	var w Whole
	return &w, s.Get(key, &w)
}

func stored(t fataler, s Store, key string) []byte {
	data, err := os.ReadFile(s.path(key))
	must(t, err)
	return data
}

func TestEntriesRoundTrip(t *testing.T) {
	s := Store{Dir: filepath.Join(t.TempDir(), "new")}
	check := func(t fataler, want *Whole) {
		s.Drop("../k")
		must(t, s.Put("../k", want))
		if got, _ := get(s, "../k"); !reflect.DeepEqual(got, want) {
			t.Fatal("got", got, "want", want)
		}
	}
	check(t, &Whole{})
	rapid.Check(t, func(t *rapid.T) { check(t, entry(string(rapid.SliceOf(rapid.Byte()).Draw(t, "text")))) })

	for _, path := range []string{s.Dir, s.path("../k")} {
		if info, err := os.Stat(path); err != nil || info.Mode()&0o077 != 0 {
			t.Errorf("%s is not private: %v, %v", path, info, err)
		}
	}
	s.Drop("../k")
	if _, ok := get(s, "../k"); ok {
		t.Error("a dropped entry is a hit")
	}
}

func TestAnyDamageIsAMiss(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	must(t, s.Put("k", entry("text")))
	good := stored(t, s, "k")
	for i := range good {
		flipped := slices.Clone(good)
		flipped[i] ^= 1 << (i % 8)
		for _, bad := range [][]byte{flipped, good[:i]} {
			if decode("k", bad, new(Whole)) {
				t.Fatalf("damage at byte %d is a hit", i)
			}
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		from := rapid.IntRange(0, len(good)).Draw(t, "from")
		to := rapid.IntRange(from, len(good)).Draw(t, "to")
		data := slices.Concat(good[:from], rapid.SliceOf(rapid.Byte()).Draw(t, "junk"), good[to:])
		must(t, os.WriteFile(s.path("k"), data, 0o600))
		if _, ok := get(s, "k"); ok != slices.Equal(data, good) {
			t.Fatalf("hit: %v", ok)
		}
	})
}

func TestWhatIsNoEntryIsAMissAndIsReplaced(t *testing.T) {
	for name, script := range map[string]string{
		"another key's":   "cp $other $k",
		"another version": "{ echo naysay verdicts 0; tail -n +2 good; } >$k",
		"a pipe":          "mkfifo $k",
		"a folder":        "mkdir $k",
		"a link":          "ln -s good $k",
	} {
		t.Run(name, func(t *testing.T) {
			s := Store{Dir: t.TempDir()}
			must(t, errors.Join(s.Put("k", entry("")), s.Put("other", entry(""))))
			shell(t, s.Dir, "k="+filepath.Base(s.path("k"))+" other="+filepath.Base(s.path("other"))+"; mv $k good; "+script)
			_, before := get(s, "k")
			must(t, s.Put("k", &Whole{}))
			if _, after := get(s, "k"); before || !after {
				t.Errorf("hit before: %v, after: %v", before, after)
			}
		})
	}
}

func TestPruning(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	age := func(path string, hours time.Duration) {
		then := time.Now().Add(-hours * time.Hour)
		must(t, os.Chtimes(path, then, then))
	}
	for i, k := range []string{"used", "oldest", "younger"} {
		must(t, s.Put(k, entry("")))
		age(s.path(k), time.Duration(9-i))
	}
	s.Limit = 3 * int64(len(stored(t, s, "used")))
	stale, fresh := s.path("a")+".1.tmp", s.path("a")+".2.tmp"
	foreign := []string{filepath.Join(s.Dir, "x.verdicts"), filepath.Join(s.Dir, "x.tmp"), s.path("a") + ".bak"}
	for _, path := range append(foreign, stale, fresh) {
		must(t, os.WriteFile(path, make([]byte, s.Limit), 0o600))
		age(path, 99)
	}
	age(fresh, 0)
	expect := func(keys ...string) {
		t.Helper()
		want := append(slices.Clone(foreign), fresh)
		for _, k := range keys {
			want = append(want, s.path(k))
		}
		slices.Sort(want)
		if got, _ := filepath.Glob(filepath.Join(s.Dir, "*")); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	get(s, "used")
	must(t, s.Put("new", entry("")))
	expect("used", "younger", "new")

	for i, k := range []string{"used", "younger", "new"} {
		age(s.path(k), time.Duration(-1-i))
	}
	must(t, s.Put("behind the others' clock", entry("")))
	expect("younger", "new", "behind the others' clock")
}

func TestPutRefusals(t *testing.T) {
	if err := (Store{}).Put("k", entry("")); !errors.Is(err, errNoDir) {
		t.Errorf("no folder: %v", err)
	}
	s := Store{Dir: t.TempDir(), Limit: 4096}
	must(t, errors.Join(s.Put("k", entry("")), s.Put("other", entry(""))))
	if err := (Store{Dir: s.path("k")}).Put("k", entry("")); !errors.Is(err, syscall.ENOTDIR) {
		t.Errorf("a file for a folder: %v", err)
	}
	if err := s.Put("k", entry(strings.Repeat("x", 4096))); err == nil || !strings.Contains(err.Error(), "holds only 4096") {
		t.Errorf("too large: %v", err)
	}
	_, outdated := get(s, "k")
	if _, other := get(s, "other"); outdated || !other {
		t.Errorf("hits: the outdated entry %v, the other %v", outdated, other)
	}
}

func TestSweepsAtOnceSeeWholeEntries(t *testing.T) {
	s := Store{Dir: t.TempDir()}
	var sweeps sync.WaitGroup
	for i := range 4 {
		sweeps.Go(func() {
			for range 25 {
				err := s.Put("k", entry(strings.Repeat("x", i<<12)))
				if got, ok := get(s, "k"); err != nil || !ok || !reflect.DeepEqual(got, entry(got.Verdicts["b"].Reason)) {
					t.Errorf("hit: %v, %v", ok, err)
				}
			}
		})
	}
	sweeps.Wait()
}

// The checksum is right, so that the bytes reach the decoder.
func FuzzDecode(f *testing.F) {
	s := Store{Dir: f.TempDir()}
	must(f, s.Put("k", entry("text")))
	f.Add(stored(f, s, "k")[len(header)+len(checksum("", nil)):])
	f.Add([]byte("junk"))
	f.Fuzz(func(t *testing.T, body []byte) {
		if decode("k", slices.Concat([]byte(header), checksum("k", body), body), new(Whole)) && string(body) == "junk" {
			t.Error("junk is a hit")
		}
	})
}
