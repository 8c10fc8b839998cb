package vac

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
)

// packed returns an archive of the control bundle under a prefix, followed by more members that are filled
// with zeros.
func packed(t testing.TB, prefix string, more ...tar.Header) []byte {
	valid, _, _ := control(t, "manifest")
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	add := func(h tar.Header, content []byte) {
		err := w.WriteHeader(&h)
		if _, failure := w.Write(content); err != nil || failure != nil {
			t.Fatal(err, failure)
		}
	}
	for _, name := range []string{ManifestName, "rows.json"} {
		content := valid.sealed()[name].Data
		add(tar.Header{Name: prefix + name, Size: int64(len(content))}, content)
	}
	for _, h := range more {
		add(h, make([]byte, h.Size))
	}
	w.Close()
	return out.Bytes()
}

func zipped(content []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	w.Write(content)
	w.Close()
	return out.Bytes()
}

func verifyArchive(content []byte, limits bounds) (Report, error) {
	archive, err := openArchive(bytes.NewReader(content), limits)
	if reason, ok := errors.AsType[Reason](err); ok {
		return Report{Reasons: []Reason{reason}}, nil
	}
	if err != nil {
		return Report{}, err
	}
	defer archive.Close()
	return verify(archive, Options{}, limits)
}

func TestArchivesOfRealTools(t *testing.T) {
	valid, _, _ := control(t, "manifest")
	dir := onDisk(t, valid.sealed())
	for _, command := range []string{
		"tar -cf - .", "tar -czf - -C .. bundle", "tar -cjf - *", "tar --format=pax -cJf - -C .. ./bundle",
		"git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm x && git archive --format=tgz --prefix=b/ HEAD",
	} {
		tool := exec.Command("sh", "-c", command)
		tool.Dir = dir
		content, err := tool.Output()
		if err != nil {
			t.Fatalf("%s: %v", command, err)
		}
		report, err := verifyArchive(content, limits)
		refusedFor(t, report, err)
		report, err = verifyArchive(content[:len(content)/8], limits)
		refusedFor(t, report, err, "unsafe-archive cannot be read")
	}
}

func TestAnArchiveIsAFileSystem(t *testing.T) {
	archive, err := OpenArchive(bytes.NewReader(packed(t, "top/", tar.Header{Name: "top/a/b/c", Size: 3}, tar.Header{Name: "top/a/", Typeflag: tar.TypeDir})))
	if err != nil {
		t.Fatal(err)
	}
	if err := fstest.TestFS(archive, ManifestName, "rows.json", "a/b/c"); err != nil {
		t.Error(err)
	}
	if _, err := archive.Open("none"); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
	if first, second := archive.Close(), archive.Close(); first != nil || second == nil {
		t.Errorf("closed with %v, and again with %v", first, second)
	}
}

func TestUnsafeArchives(t *testing.T) {
	small := limits
	small.entries, small.folderDepth, small.totalBytes, small.freeBytes = 5, 3, 4<<20, 1<<20
	with := func(more ...tar.Header) []byte { return packed(t, "", more...) }
	folder := func(name string) tar.Header { return tar.Header{Name: name, Typeflag: tar.TypeDir} }
	spoiled := zipped(with())
	spoiled[len(spoiled)-8]++
	sparse := exec.Command("sh", "-c", "truncate -s 2M hole && tar --format=pax --sparse -cf - hole")
	sparse.Dir = t.TempDir()
	holed, err := sparse.Output()
	if err != nil {
		t.Fatal(err)
	}
	global := tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"comment": "x"}}
	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"symbolic link":   {with(tar.Header{Name: "l", Typeflag: tar.TypeSymlink, Linkname: "rows.json"}), "l: it is a link"},
		"hard link":       {with(tar.Header{Name: "l", Typeflag: tar.TypeLink, Linkname: "rows.json"}), "l: it is a link"},
		"pipe":            {with(tar.Header{Name: "p", Typeflag: tar.TypeFifo}), "p: it is neither"},
		"parent":          {with(tar.Header{Name: "a/../../x"}), "leads out"},
		"rooted":          {with(tar.Header{Name: "/x"}), "leads out"},
		"drive":           {with(tar.Header{Name: "C:x"}), "leads out"},
		"Windows parent":  {with(tar.Header{Name: `..\x`}), "leads out"},
		"backslash":       {with(tar.Header{Name: `a\x`}), "has a backslash"},
		"not UTF-8":       {with(tar.Header{Name: "caf\xe9", Format: tar.FormatGNU}), "not UTF-8"},
		"no name":         {with(tar.Header{Name: "."}), "has no name"},
		"repeated":        {with(tar.Header{Name: "./rows.json"}), "./rows.json: it is in the archive twice"},
		"folder for file": {with(tar.Header{Name: "a/b"}, tar.Header{Name: "a"}), "a: it is in the archive twice"},
		"below a file":    {with(tar.Header{Name: "rows.json/a/b"}), "both a file and a folder"},
		"beside the root": {packed(t, "top/", tar.Header{Name: "extra"}), `more than one entry, such as "top" and "extra"`},
		"global name":     {with(tar.Header{Typeflag: tar.TypeXGlobalHeader, PAXRecords: map[string]string{"path": "x"}}), "a global header sets"},
		"second archive":  {append(with(), with()...), "more data follows its end"},
		"after the gzip":  {append(zipped(with()), 0, 0, 1), "more data follows its end"},
		"empty":           {nil, "it is empty"},
		"no tar":          {bytes.Repeat([]byte("text"), 200), "invalid tar header"},
		"no gzip":         {[]byte("\x1f\x8b and then some text"), "gzip: invalid header"},
		"no xz":           {[]byte("\xfd7zXZ\x00 and then some text"), "xz: "},
		"checksum":        {spoiled, "gzip: invalid checksum"},
		"cut in a member": {with()[:600], "unexpected EOF"},
		"deep":            {with(tar.Header{Name: "a/b/c/d/e"}), "a path may have 3 parts"},
		"many":            {with(folder("a/b/c"), folder("d/e/f")), "may hold 5 files"},
		"many headers":    {with(global, global, global, global, global, global, global), "may hold 5 files"},
		"large":           {with(tar.Header{Name: "x", Size: 4 << 20}), "x: past a limit: the files of a bundle may have 4 MiB"},
		"bomb":            {zipped(with(tar.Header{Name: "x", Size: 3 << 20})), "may expand to 200 times"},
		"padding bomb":    {zipped(append(with(), make([]byte, 3<<20)...)), "may expand to 200 times"},
		"endless padding": {append(with(), make([]byte, 9<<20)...), "never to more than 8 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := verifyArchive(c.content, small)
			refusedFor(t, report, err, "unsafe-archive "+c.want)
		})
	}
	small.expansion = 10
	report, err := verifyArchive(holed, small)
	refusedFor(t, report, err, "unsafe-archive may expand to 10 times")
	report, err = verifyArchive(slices.Concat(zipped(with()[:700]), zipped(nil), zipped(with()[700:]), make([]byte, 9000)), small)
	refusedFor(t, report, err)
	report, err = verifyArchive(packed(t, "a/b/"), small)
	refusedFor(t, report, err, "missing-manifest")
	report, err = verifyArchive(zipped(with(global, folder("./"), folder("a/b/c"))), small)
	refusedFor(t, report, err)
}

func TestAnIOErrorIsNoRefusal(t *testing.T) {
	content := packed(t, "")
	if _, err := OpenArchive(io.MultiReader(bytes.NewReader(content[:700]), iotest.ErrReader(errDisk))); err != errDisk {
		t.Errorf("a failed read: %v", err)
	}
	full, _ := os.Open(os.DevNull)
	defer full.Close()
	u := &unpacker{Archive: &Archive{spool: full}, bounds: limits}
	if _, err := u.Write(content); err == nil || u.explain(err) != err {
		t.Errorf("a failed write: %v", err)
	}
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "none"))
	if _, err := OpenArchive(bytes.NewReader(content)); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no temporary folder: %v", err)
	}
}

func TestAReasonReadsAsALine(t *testing.T) {
	if got := (Reason{"a", "b", "c"}).Error() + "|" + (Reason{"a", "", "c"}).Error(); got != "a: b: c|a: c" {
		t.Error(got)
	}
}

func FuzzArchive(f *testing.F) {
	f.Add(packed(f, ""))
	f.Add(zipped(packed(f, "top/", tar.Header{Name: "top/" + strings.Repeat("é", 60), Size: 1})))
	for _, tool := range []string{"bzip2", "xz"} {
		command := exec.Command(tool, "-1")
		command.Stdin = bytes.NewReader(packed(f, "./"))
		content, err := command.Output()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(content)
	}
	small := limits
	small.totalBytes, small.freeBytes = 1<<20, 1<<20
	f.Fuzz(func(t *testing.T, content []byte) {
		report, err := verifyArchive(content, small)
		if err != nil || (report.Bundle == nil) == (len(report.Reasons) == 0) {
			t.Fatalf("no verdict: %v, %+v", err, report)
		}
	})
}
