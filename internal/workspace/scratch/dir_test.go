//go:build linux || darwin

package scratch

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func operations(d Dir, from string) map[string]func(path string) error {
	return map[string]func(string) error{
		"write":  func(path string) error { return d.WriteFile(path, []byte("new"), 0o600) },
		"copy":   func(path string) error { return d.CopyFile(from, path) },
		"link":   func(path string) error { return d.Symlink(filepath.Dir(from), path) },
		"touch":  func(path string) error { return d.Touch(path, 0o700, time.Unix(5, 0)) },
		"folder": d.MkdirAll,
		"remove": d.Remove,
	}
}

func TestADirRefusesLinksAndPathsOutside(t *testing.T) {
	top := plant(t, map[string]string{"user/a": "kept", "ours/own/a": "kept", "ours/out": "->$DIR/user", "ours/up": "->../user", "ours/in": "->own"})
	before := describe(t, top)
	for name, operation := range operations(Dir(top+"/ours"), top+"/user/a") {
		for path, want := range map[string]error{
			"/ours/out/a": ErrBelowLink, "/ours/up/a": ErrBelowLink, "/ours/in/a": ErrBelowLink,
			"/user/a": ErrOutside, "/ours/../user/a": ErrOutside, "/ours2/a": ErrOutside,
		} {
			if err := operation(top + path); !errors.Is(err, want) {
				t.Errorf("%s %s: got %v, want %v", name, path, err, want)
			}
		}
	}
	if after := describe(t, top); !maps.Equal(after, before) {
		t.Errorf("it held %q, and holds %q", before, after)
	}
}

func TestNoUseOfADirChangesWhatIsOutside(t *testing.T) {
	top := plant(t, map[string]string{"user/a": "kept", "user/b/a": "kept"})
	ours, before := Dir(top+"/ours"), describe(t, top+"/user")
	all := operations(ours, top+"/user/a")
	names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "hard", "..", "user"}), 1, 3)
	rapid.Check(t, func(t *rapid.T) {
		must(t, os.Mkdir(string(ours), 0o700), os.Link(top+"/user/a", top+"/ours/hard"))
		defer ours.Discard()
		for range 12 {
			name, path := rapid.SampledFrom(slices.Sorted(maps.Keys(all))).Draw(t, "operation"), string(ours)+"/"+strings.Join(names.Draw(t, "path"), "/")
			// Touch is only ever called on a file that naysay has just made.
			if name != "touch" || filepath.Base(filepath.Clean(path)) != "hard" {
				_ = all[name](path) // many are refused
			}
		}
		if after := describe(t, top+"/user"); !maps.Equal(after, before) {
			t.Fatalf("it held %q, and holds %q", before, after)
		}
	})
}

func TestRemoveTakesReadOnlyFoldersAndFollowsNoLink(t *testing.T) {
	dir := plant(t, map[string]string{"gone/a/b/c": "", "gone/a/link": "->$DIR/kept", "kept/a": ""})
	d := Dir(dir)
	must(t, os.Chmod(dir+"/gone/a/b", 0), os.Chmod(dir+"/gone/a", 0o500), d.Remove(dir+"/gone"), d.Remove(dir+"/gone"), d.Remove(dir+"/gone/a"))
	if got := slices.Sorted(maps.Keys(describe(t, dir))); !slices.Equal(got, []string{"", "/kept", "/kept/a"}) {
		t.Errorf("left %q", got)
	}
}

// On a file system that ignores letter case, a link can end up in place of a folder on the way to a mirror.
func TestAMirrorIsNeverRestoredThroughALink(t *testing.T) {
	top := plant(t, map[string]string{"code/app/a": "kept"})
	m := mirror(t, top+"/code/app", nil)
	must(t, os.WriteFile(top+"/code/app/later", nil, 0o644), os.RemoveAll(filepath.Dir(m.Root)), os.Symlink(top+"/code", filepath.Dir(m.Root)))
	before := describe(t, top)
	if _, err := m.in.Surround(top+"/code/app", strings.TrimSuffix(m.Home, "h")); !errors.Is(err, ErrBelowLink) {
		t.Errorf("Surround: got %v", err)
	}
	if err := m.Restore(); err != nil || len(describe(t, m.Root)) != 2 {
		t.Errorf("Restore: got %v, and %q", err, describe(t, m.Root))
	}
	if after := describe(t, top); !maps.Equal(after, before) {
		t.Errorf("it held %q, and holds %q", before, after)
	}
}
