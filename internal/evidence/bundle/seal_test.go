package bundle

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/vac"
)

func TestWhatCannotBeSealed(t *testing.T) {
	for name, want := range map[string]string{
		"vac.json/a":  "vac.json is not a file",
		"a/.git/HEAD": "the folder holds a/.git",
		"VAC.json":    "must be in lower case",
	} {
		if s, err := Seal(testtree.Write(t, map[string]string{"rows.json": "[]", name: "{}"}), noIssuer); s != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %+v, %v; want %s", name, s, err, want)
		}
	}
	dir := testtree.Write(t, map[string]string{"a": ""})
	for want, c := range map[string]struct {
		dir    string
		issuer func() Issuer
	}{
		"a is not a folder":    {filepath.Join(dir, "a"), noIssuer},
		"holds no file to pin": {t.TempDir(), noIssuer},
		"invalid UTF-8":        {dir, func() Issuer { return Issuer{Name: "\xff"} }},
	} {
		if s, err := Seal(c.dir, c.issuer); s != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %+v, %v; want %s", s, err, want)
		}
	}
	for n := range 2 {
		withFiles(t, n, func() {
			if s, err := Seal(dir, noIssuer); s != nil || !errors.Is(err, syscall.EMFILE) {
				t.Errorf("with %d files: got %+v, %v", n, s, err)
			}
		})
	}
	inTheWay := func() Issuer { must(t, os.Mkdir(filepath.Join(dir, vac.ManifestName), 0o700)); return Issuer{} }
	if _, err := Seal(dir, inTheWay); !errors.Is(err, syscall.EISDIR) {
		t.Errorf("with nowhere to write: %v", err)
	}
}

func TestABundleThatCannotBeReadSafelyIsLeftAlone(t *testing.T) {
	for _, files := range []map[string]string{
		{vac.ManifestName: manifest, "rows.json": "[]", "link": "-> rows.json"},
		{vac.ManifestName: `{"a": 1, "a": 2}`, "rows.json": "[]"},
	} {
		dir := testtree.Write(t, files)
		s, err := Seal(dir, noIssuer)
		if now, _ := os.ReadFile(filepath.Join(dir, vac.ManifestName)); s != nil || err != nil || string(now) != files[vac.ManifestName] {
			t.Fatalf("got %+v, %v, and the manifest %s", s, err, now)
		}
	}
}

func noIssuer() Issuer { return Issuer{} }

func TestAFolderPastTheLimitsIsNotRead(t *testing.T) {
	dir := testtree.Write(t, map[string]string{"large": ""})
	must(t, os.Truncate(filepath.Join(dir, "large"), maxBytes+1))
	if _, err := pinAll(unopened{os.DirFS(dir).(fs.ReadDirFS)}); err == nil || !strings.Contains(err.Error(), "more than a bundle may") {
		t.Error(err)
	}
}

// An unopened is a file system whose files can be listed but not opened.
type unopened struct{ fs.ReadDirFS }

func (u unopened) Open(name string) (fs.File, error) {
	if name != "." {
		return nil, errDisk
	}
	return u.ReadDirFS.Open(name)
}
