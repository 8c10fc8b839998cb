package git

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestUnexpectedOutputIsRefused(t *testing.T) {
	for out, want := range map[string]string{
		"@@ -1 +1 @@\n":                       "unexpected line",
		"diff --git a a\n@@ -x +1 @@\n":       "unexpected line",
		"diff --git a a\n@@ -1 +1 @@\n a\n":   "unexpected line",
		"diff --git ../a ../a\n":              "names no file",
		"diff --git a b\nrename to /b\n":      "names no file",
		"diff --git a a\nnew file x\ndeleted": "names no file",
	} {
		if _, err := parsePatches(out); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", out, err, want)
		}
	}
	for _, out := range []string{"H a\x00", "? ../a\x00", "H 100644 0 0\t\x00"} {
		if _, err := parseEntries(out); err == nil || !strings.Contains(err.Error(), "names no file") {
			t.Errorf("%q: got %v", out, err)
		}
	}
}

func FuzzParsePatches(f *testing.F) {
	f.Add("diff --git a b a b\nindex 1..2 100644\n--- a b\t\n+++ a b\t\n@@ -1 +1,2 @@ f\n-a\n+b\n+c\n\\ No newline at end of file\n")
	f.Add("diff --git a \"\\303\\251\"\nrename from a\nrename to \"\\303\\251\"\ndiff --git b b\nnew file mode 100644\nBinary files differ\n")
	f.Fuzz(func(t *testing.T, out string) {
		patches, err := parsePatches(out)
		if want := strings.Count("\n"+out, "\ndiff --git "); err == nil && len(patches) != want {
			t.Errorf("got %d patches, want %d", len(patches), want)
		}
		for _, p := range patches {
			if !filepath.IsLocal(p.Old) && !filepath.IsLocal(p.New) {
				t.Errorf("%+v names no file", p)
			}
		}
	})
}

func FuzzParseEntries(f *testing.F) {
	f.Add("? a b\x00? nested/\x00h 100644 e69de29 0\ta\tb\x00")
	f.Fuzz(func(t *testing.T, out string) {
		entries, _ := parseEntries(out)
		for _, e := range entries {
			if !filepath.IsLocal(e.path) || !strings.Contains(out+"\x00", e.path+"\x00") {
				t.Errorf("%+v is no local path of the output", e)
			}
		}
	})
}
