package vac

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"testing/iotest"
)

func onDisk(t *testing.T, fsys fs.FS) string {
	dir := filepath.Join(t.TempDir(), "bundle")
	if err := os.CopyFS(dir, fsys); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestFoldersAsTheyReallyAre(t *testing.T) {
	valid, _, _ := control(t, "manifest")
	moved := func(name string) error {
		return errors.Join(os.Rename(name, "../moved"), os.Symlink("../moved", name))
	}
	for name, c := range map[string]struct {
		spoil func() error
		want  []string
	}{
		"control":           {func() error { return os.Mkdir("empty", 0o755) }, nil},
		"linked evidence":   {func() error { return moved("rows.json") }, []string{"unsafe-bundle rows.json: it is a link"}},
		"linked manifest":   {func() error { return moved(ManifestName) }, []string{"unsafe-bundle vac.json: it is a link"}},
		"spare link":        {func() error { return os.Symlink("..", "up") }, []string{"unsafe-bundle up: it is a link"}},
		"pipe":              {func() error { return syscall.Mkfifo("pipe", 0o600) }, []string{"unsafe-bundle pipe: it is neither"}},
		"dotfile":           {func() error { return os.WriteFile(".hidden", nil, 0o600) }, []string{"unlisted-file .hidden"}},
		"not UTF-8":         {func() error { return os.Mkdir("caf\xe9", 0o755) }, []string{"unsafe-bundle is not UTF-8"}},
		"gone":              {func() error { return os.Remove("rows.json") }, []string{"missing-artifact rows.json"}},
		"folder for file":   {func() error { return errors.Join(os.Remove("rows.json"), os.Mkdir("rows.json", 0o755)) }, []string{"missing-artifact rows.json"}},
		"evidence's case":   {func() error { return os.Rename("rows.json", "Rows.json") }, []string{"missing-artifact Rows.json differs in letter case", "unlisted-file Rows.json"}},
		"manifest's case":   {func() error { return os.Rename(ManifestName, "VAC.json") }, []string{"missing-manifest VAC.json differs in letter case"}},
		"manifest a folder": {func() error { return errors.Join(os.Remove(ManifestName), os.Mkdir(ManifestName, 0o755)) }, []string{"missing-manifest no such file"}},
		"changed":           {func() error { return os.WriteFile("rows.json", []byte("[]"), 0o600) }, []string{"sha256-mismatch but the manifest pins " + sha256Of(valid["rows.json"])}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(onDisk(t, valid.sealed()))
			if err := c.spoil(); err != nil {
				t.Fatal(err)
			}
			report, err := Verify(os.DirFS("."), Options{})
			refusedFor(t, report, err, c.want...)
		})
	}
}

func TestEvidenceBehindALinkedFolderIsNotRead(t *testing.T) {
	valid, _, _ := control(t, "manifest")
	valid["data/rows.json"] = valid["rows.json"]
	t.Chdir(onDisk(t, valid.with("rows.json gone", `/results/checks/0/artifact = "data/rows.json"`).sealed()))
	report, err := Verify(os.DirFS("."), Options{})
	refusedFor(t, report, err)
	if err := errors.Join(os.Rename("data", "../data"), os.Symlink("../data", "data")); err != nil {
		t.Fatal(err)
	}
	report, err = Verify(os.DirFS("."), Options{})
	refusedFor(t, report, err, "unsafe-bundle data: it is a link")
}

func TestAConversionIsNamed(t *testing.T) {
	valid, _, _ := control(t, "manifest")
	// A CRLF is split between the first buffer and the second.
	lf := strings.Repeat(" ", 128<<10-1) + "\n" + valid["rows.json"]
	crlf := strings.ReplaceAll(lf, "\n", "\r\n")
	for _, c := range []struct{ pinned, found, want string }{
		{lf, crlf, "with LF instead of CRLF line ends, so git or an editor has converted them. Put the line `**/rows.json -text` in the repository's .gitattributes"},
		{crlf + "\r", lf + "\r", "with CRLF instead of LF line ends"},
		{lf, "\ufeff" + lf, "without its byte-order mark"},
	} {
		valid["rows.json"] = c.pinned
		fsys := valid.sealed()
		fsys["rows.json"].Data = []byte(c.found)
		report, err := Verify(fsys, Options{})
		refusedFor(t, report, err, "sha256-mismatch "+c.want)
	}
}

func TestGitTakesTheAttributeLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.json", "sub/a b.json", `x[1]*".json`} {
		if err := os.WriteFile(".gitattributes", []byte(attributePattern(name)+" -text\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		out, err := exec.Command("sh", "-c", `git init -q && git check-attr text "$0"`, "bundle/"+name).CombinedOutput()
		if !strings.HasSuffix(string(out), "text: unset\n") {
			t.Errorf("%s: %s, %v", name, out, err)
		}
	}
}

func TestLimits(t *testing.T) {
	valid, _, _ := control(t, "manifest")
	board, _, _ := control(t, "fleet")
	twice := valid.with(`/vac_version = "0.1"`, `/results/summary = {"n": 2}`, "/results/checks/1 = "+valid.tree(ManifestName).kids[5].kids[1].kids[0].String())
	deep := valid.with("rows.json gone", `/results/checks/0/artifact = "a/b/rows.json"`)
	deep["a/b/rows.json"] = valid["rows.json"]
	large := twice.with("rows.json = " + valid["rows.json"] + strings.Repeat(" ", 5000))
	manifest, rows := int64(len(valid.sealed()[ManifestName].Data)), int64(len(valid["rows.json"]))
	// Each limit is set to exactly what the bundle needs, and then to one less.
	for want, c := range map[string]struct {
		bundle forgery
		set    func(b *bounds, less int)
	}{
		"may hold 3 files":        {deep, func(b *bounds, less int) { b.entries = 4 - less }},
		"a path may have 2 parts": {deep, func(b *bounds, less int) { b.folderDepth = 3 - less }},
		"a manifest may have":     {valid, func(b *bounds, less int) { b.manifestBytes = manifest - int64(less) }},
		"a check reads may have":  {valid, func(b *bounds, less int) { b.artifactBytes = rows - int64(less) }},
		"the files of a bundle":   {valid, func(b *bounds, less int) { b.totalBytes = manifest + rows - int64(less) }},
		"the checks may read":     {large, func(b *bounds, less int) { b.totalBytes = 2*(rows+5000) - int64(less) }},
		"may have 1 checks":       {twice, func(b *bounds, less int) { b.checks = 2 - less }},
		"may state 1 numbers":     {valid, func(b *bounds, less int) { b.claims = 2 - less }},
		"keys on the way":         {valid, func(b *bounds, less int) { b.placeBytes = len("resultschecksrecomputenop") - less }},
		"1005 JSON keys":          {valid.with("rows.json/0/x = [" + strings.Repeat("0,", 996) + "0]"), func(b *bounds, less int) { b.jsonValues = 1006 - less }},
		"a board may have 2 rows": {board.with("/results/summary = {}", "/results/checks/0/expect gone"), func(b *bounds, less int) { b.claims = 3 - less }},
	} {
		t.Run(want, func(t *testing.T) {
			for less, want := range [][]string{nil, {"unsafe-bundle " + want}} {
				small := limits
				c.set(&small, less)
				report, err := verify(c.bundle.sealed(), Options{}, small)
				refusedFor(t, report, err, want...)
			}
		})
	}
	drift, _, _ := control(t, "drift")
	report, err := Verify(drift.with("metrics.json/series/"+strings.Repeat("m", 4097)+" = []").sealed(), Options{})
	refusedFor(t, report, err, "unsafe-bundle a model's id may have 4096 bytes")
	small := limits
	small.entries, small.reasons = 2, 2
	report, err = verify(valid.with("/evidence = [1, 2, 3]").sealed(), Options{}, small)
	refusedFor(t, report, err, "unsafe-bundle a manifest may list 2 files")
	report, err = verify(valid.with("/claim = 1").sealed(), Options{}, small)
	refusedFor(t, report, err, "schema-violation /claim is 1", "schema-violation (verification ends at 2 reasons)")
	if got := size(4<<30) + size(256<<20) + size(7); got != "4 GiB256 MiB7 bytes" {
		t.Error(got)
	}
}

var errDisk = errors.New("the disk has failed")

// A failing is a file system whose nth operation fails.
type failing struct {
	fs.FS
	n *int
}

func (f failing) fails() bool { *f.n--; return *f.n == -1 }

func (f failing) Open(name string) (fs.File, error) {
	if f.fails() {
		return nil, errDisk
	}
	file, err := f.FS.Open(name)
	return failingFile{file, f}, err
}

type failingFile struct {
	fs.File
	failing
}

func (f failingFile) Read(into []byte) (int, error) {
	if f.fails() {
		return iotest.ErrReader(errDisk).Read(into)
	}
	return f.File.Read(into)
}

func (f failingFile) ReadDir(n int) ([]fs.DirEntry, error) {
	entries, err := f.File.(fs.ReadDirFile).ReadDir(n)
	for i, entry := range entries {
		entries[i] = failingEntry{entry, f.failing}
	}
	return entries, err
}

type failingEntry struct {
	fs.DirEntry
	failing
}

func (e failingEntry) Info() (fs.FileInfo, error) {
	if e.fails() {
		return nil, errDisk
	}
	return e.DirEntry.Info()
}

func TestAFailureToReadIsNoVerdict(t *testing.T) {
	valid, _, _ := control(t, "manifest")
	for step := 0; ; step++ {
		n := step
		report, err := Verify(failing{valid.sealed(), &n}, Options{})
		if n >= 0 {
			if refusedFor(t, report, err); step < 10 {
				t.Errorf("only %d operations", step)
			}
			return
		}
		if err != errDisk || report.Bundle != nil || report.Reasons != nil {
			t.Errorf("operation %d: %v, %+v", step, err, report)
		}
	}
}

// A changing is a file system that calls change before each open.
type changing struct {
	fs.FS
	change func(name string)
}

func (c changing) Open(name string) (fs.File, error) { c.change(name); return c.FS.Open(name) }

func TestAFileThatChangesIsNoVerdict(t *testing.T) {
	valid, _, _ := control(t, "manifest")
	for _, c := range []struct {
		name string
		open int
		data string
		want string
	}{
		{"rows.json", 2, `[{}, {}]`, "rows.json changed while"},
		{ManifestName, 1, strings.Repeat(" ", 4<<20+1), "vac.json has more than 4 MiB"},
	} {
		fsys, opens := valid.sealed(), map[string]int{}
		report, err := Verify(changing{fsys, func(name string) {
			if opens[name]++; name == c.name && opens[name] == c.open {
				fsys[name] = &fstest.MapFile{Data: []byte(c.data)}
			}
		}}, Options{})
		if err == nil || !strings.Contains(err.Error(), c.want) || report.Bundle != nil {
			t.Errorf("%s: %v, %+v", c.name, err, report)
		}
	}
}

func TestAPanicIsNoVerdict(t *testing.T) {
	valid, _, _ := control(t, "manifest")
	defer func() {
		if got := recover(); got != "a bug" {
			t.Errorf("recovered %v", got)
		}
	}()
	opens := 0
	Verify(changing{valid.sealed(), func(name string) {
		if opens += tally(name == "rows.json"); opens == 2 {
			panic("a bug")
		}
	}}, Options{})
}
