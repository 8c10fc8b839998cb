//go:build linux || darwin

package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func lazyLinks(s *Snapshot) (paths []string) {
	for _, e := range s.entries {
		if IsLazy(e.from) {
			paths = append(paths, e.path)
		}
	}
	return paths
}

func TestALargeTreeLinksItsDataBeforeItsCode(t *testing.T) {
	const large = MaxBytes * 2 / 3
	for _, c := range []struct {
		sizes        map[string]int64
		needed, want string
	}{
		{map[string]int64{"a.bin": large}, "", ""},
		{map[string]int64{"build/out/image": 2 * large, "build/log": 1}, "", "build/out/image"},
		{map[string]int64{"data/a": large, "data/b": large, "small/a": 1 << 20}, "", "data"},
		{map[string]int64{"data/a": large, "data/b": large, "data/rule": 1}, "data/rule", "data/a data/b"},
		{map[string]int64{"src/a.py": large, "data/a": large}, "", "data/a"},
		{map[string]int64{"testdata/a": large + 1, "data/a": large}, "", "data/a"},
		{map[string]int64{"vendor/a.js": large, "vendor/b.js": large, "tests/a.py": 1 << 20}, "", "vendor"},
		{map[string]int64{"node_modules/a": 2 * large, "a": large}, "", ""},
	} {
		root := plant(t, map[string]string{"main.go": ""})
		for name, size := range c.sizes {
			must(t, testtree.WriteFile(root+"/"+name, nil), os.Truncate(root+"/"+name, size))
		}
		s, err := Snap(root, Choices{Needed: []string{root + "/" + c.needed}})
		must(t, err)
		if got := strings.Join(lazyLinks(s), " "); got != c.want {
			t.Errorf("%v: linked %q, want %q", c.sizes, got, c.want)
		}
	}
}

func TestManyFilesAreLinked(t *testing.T) {
	testtree.Long(t)
	root := plant(t, map[string]string{"main.go": "", "many/0": ""})
	for i := 1; i <= MaxEntries; i++ {
		must(t, os.Link(root+"/many/0", fmt.Sprint(root, "/many/", i)))
	}
	s, err := Snap(root, Choices{})
	must(t, err)
	if got := lazyLinks(s); !slices.Equal(got, []string{"many"}) {
		t.Errorf("linked %q", got)
	}
	// If the folder holds a mutant's file, the others in it are linked one by one.
	s, err = Snap(root, Choices{Needed: []string{root + "/many/0"}})
	must(t, err)
	if got := lazyLinks(s); len(got) < MaxEntries*3/4 || slices.Contains(got, "many/0") {
		t.Errorf("linked %d", len(got))
	}
}

func TestExpandingChangesNothingThatIsRead(t *testing.T) {
	real, in := plant(t, map[string]string{"a": "1", "d/b": "2"}), plant(t, nil)
	must(t, os.Chmod(real+"/a", 0o555), Dir(in).LinkLazily(real, in+"/copy"))
	for _, path := range []string{"", "/a", "/d", "/d/b"} {
		must(t, Dir(in).Expand(in+"/copy"+path))
	}
	if got, want := describe(t, in+"/copy"), describe(t, real); !maps.Equal(got, want) || len(describe(t, in)) != len(want)+1 {
		t.Errorf("got %q, want %q", describe(t, in), want)
	}
	must(t, syscall.Mkfifo(real+"/pipe", 0o600), Dir(in).LinkLazily(real+"/pipe", in+"/pipe"), Dir(in).LinkLazily(real+"/none", in+"/none"))
	for name, want := range map[string]error{"/pipe": ErrNotCopyable, "/none": fs.ErrNotExist, "/copy": syscall.EINVAL} {
		if err := Dir(in).Expand(in + name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestOfAHomeFolderOnlySmallPublicSettingsAreCopied(t *testing.T) {
	files := map[string]string{
		".gitconfig": "", ".netrc": "", ".history": strings.Repeat("x", homeFileBytes+1), "Documents/a": "", ".app/a": "", ".open/a": "", ".config/app/a": "",
	}
	for i := range homeFolderEntries {
		files[fmt.Sprint(".cache/large/", i)] = ""
	}
	home := plant(t, files)
	must(t, os.Chmod(home+"/.netrc", 0o600))
	if got := lazyLinks(SnapHome(home, home+"/.open")); !slices.Equal(got, []string{".cache/large", ".history", ".netrc", ".open", "Documents"}) {
		t.Errorf("linked %q", got)
	}
}

func TestAFailedMoveLosesNothing(t *testing.T) {
	from, to := plant(t, map[string]string{"d/a": "1", "d/link": "->a", "large/a": "", "odd/a": ""}), plant(t, nil)
	must(t, os.Truncate(from+"/large/a", MaxBytes+1), syscall.Mkfifo(from+"/odd/pipe", 0o600))
	want := describe(t, from+"/d")
	for name, failure := range map[string]error{"/d": fs.ErrExist, "/large": ErrNotMovable, "/odd": ErrNotMovable, "/none": fs.ErrNotExist} {
		if err := MoveByCopy(from+name, to+name, func(string) bool { return false }, func(string) error { return fs.ErrExist }); !errors.Is(err, failure) || len(describe(t, to)) != 1 {
			t.Errorf("%s: got %v, and left %q", name, err, describe(t, to))
		}
	}
	must(t, MoveByCopy(from+"/d", to+"/d", func(string) bool { return false }, func(draft string) error { return os.Rename(draft, to+"/d") }))
	if _, err := os.Stat(from + "/d"); err == nil || !maps.Equal(describe(t, to+"/d"), want) {
		t.Errorf("got %q, want %q", describe(t, to+"/d"), want)
	}
}
