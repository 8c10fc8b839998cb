package bundle

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/vac"
)

const (
	aReceipt = "../receipt/testdata/format1"
	manifest = `{"vac_version": "0.1", "claim": {"capability": "x", "scope": "x", "limitations": ["x"]},
	"subject": {"kind": "agent", "id": "x", "version": {"v": "x"}},
	"protocol": {"issuer": "x", "issuer_commit": "x", "task": "x", "grading": "x", "control_policy": "x", "hashes": {"h": "x"}},
	"results": {"summary": {"n": 1}, "checks": [{"profile": "rows-aggregate-v1", "artifact": "sweep.json", "recompute": {"n": {"op": "count"}}, "expect": {"n": 1}}]},
	"replay": {"issuer_commit": "x", "commands": ["x"], "expected": "x"}}`
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sealed returns the folder of a valid bundle. An archive of the same bundle is next to it.
func sealed(t *testing.T, manifest string) string {
	dir := testtree.Write(t, map[string]string{"sweep.json": "[{}]", vac.ManifestName: manifest})
	_, err := Seal(dir, nil)
	must(t, err)
	pack := exec.Command("tar", "-cf", dir+".tar", ".")
	pack.Dir, pack.Env = dir, append(os.Environ(), "COPYFILE_DISABLE=1")
	must(t, pack.Run())
	return dir
}

// outcome says in a line how a verification ended.
func outcome(ctx context.Context, path string, further func(Verified) error) string {
	r := NewResult("verify")
	switch err := r.Verify(ctx, path, Options{}, further); {
	case err != nil:
		return "usage: " + err.Error()
	case r.OK && r.Claim != nil:
		return fmt.Sprint("ok, a receipt: ", r.Receipt != nil)
	case r.OK || r.Claim != nil:
		return fmt.Sprintf("half a pass: %+v", r)
	case !r.Valid:
		return r.Invalid.Error()
	case len(r.Reasons) > 0:
		return "refused: " + r.Reasons[0].Name
	}
	return "refused for no reason"
}

func TestHowAVerificationEnds(t *testing.T) {
	plain := sealed(t, manifest)
	others := testtree.Write(t, map[string]string{"text.tar": strings.Repeat("text", 200)})
	needReceipt := func(b Verified) error { return b.NeedReceipt("--replay") }
	for _, c := range []struct {
		path    string
		further func(Verified) error
		want    string
	}{
		{plain, nil, "ok, a receipt: false"},
		{plain + ".tar", nil, "ok, a receipt: false"},
		{aReceipt, needReceipt, "ok, a receipt: true"},
		{plain, needReceipt, "refused: not-a-receipt"},
		{plain, func(Verified) error { return errors.New("no git") }, "tool-failed: no git"},
		{plain, func(Verified) error { return usage.Errorf("no such flag") }, "usage: no such flag"},
		{sealed(t, strings.Replace(manifest, `"task": "x"`, `"task": "naysay.receipt/1"`, 1)), nil, "refused: receipt-malformed"},
		{filepath.Join(others, "text.tar"), nil, "refused: unsafe-archive"},
		{filepath.Join(others, "gone"), nil, "gone: no such file or directory"},
		{filepath.Join(plain, vac.ManifestName), nil, "is neither a folder nor a tar archive"},
	} {
		if got := outcome(t.Context(), c.path, c.further); !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.path, got, c.want)
		}
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	if got := outcome(ctx, plain, func(Verified) error { cancel(errors.New("enough")); return nil }); got != "tool-failed: enough" {
		t.Errorf("interrupted: %s", got)
	}
}

// withFiles runs work with a limit of n more open files. File permissions would not do, since tests may
// run as root.
func withFiles(t *testing.T, n int, work func()) {
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	var free []int
	for range n + 1 {
		fd, err := syscall.Open(".", syscall.O_RDONLY, 0)
		must(t, err)
		free = append(free, fd)
	}
	for _, fd := range free {
		must(t, syscall.Close(fd))
	}
	must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: uint64(free[n]), Max: limit.Max}))
	defer func() { must(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit)) }()
	work()
}

func TestWhatCannotBeOpenedHasNoVerdict(t *testing.T) {
	dir := sealed(t, manifest)
	for _, path := range []string{dir, dir + ".tar"} {
		withFiles(t, 0, func() {
			if got, want := outcome(t.Context(), path, nil), "tool-failed: open "+path+": too many open files"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

var errDisk = errors.New("the disk has failed")

// A failing is a file system on which one call fails, after a given number have succeeded.
type failing struct {
	fs.FS
	left *int
}

func (f failing) next(err error) error {
	if *f.left--; *f.left == -1 {
		return errDisk
	}
	return err
}

func (f failing) Open(name string) (fs.File, error) {
	if err := f.next(nil); err != nil {
		return nil, err
	}
	file, err := f.FS.Open(name)
	return failingFile{file, f}, err
}

func (f failing) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(f.FS, name)
	for i, entry := range entries {
		entries[i] = failingEntry{entry, f}
	}
	return entries, f.next(err)
}

type failingFile struct {
	fs.File
	fsys failing
}

func (f failingFile) Read(into []byte) (int, error) {
	n, err := f.File.Read(into)
	return n, f.fsys.next(err)
}

type failingEntry struct {
	fs.DirEntry
	fsys failing
}

func (e failingEntry) Info() (fs.FileInfo, error) {
	info, err := e.DirEntry.Info()
	return info, e.fsys.next(err)
}

// eachFault makes each file system call of work fail in turn, and checks that work returns that error.
func eachFault(t *testing.T, dir string, work func(fs.FS) error) {
	t.Helper()
	for n := 0; ; n++ {
		left := n
		err := work(failing{os.DirFS(dir), &left})
		if left >= 0 {
			must(t, err)
			return
		}
		if !errors.Is(err, errDisk) {
			t.Errorf("with call %d failing: %v", n, err)
		}
	}
}

func TestAFailingDiskGivesNoPass(t *testing.T) {
	for _, dir := range []string{sealed(t, manifest), aReceipt} {
		eachFault(t, dir, func(fsys fs.FS) error {
			r := NewResult("verify")
			err := r.VerifyFS(fsys, Options{}, func(Verified) error { return nil })
			if r.OK != (err == nil) {
				t.Errorf("ok is %v, with the error %v", r.OK, err)
			}
			return err
		})
	}
}
