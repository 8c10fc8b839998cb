//go:build linux || darwin

package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/naysay/naysay/internal/workspace/scratch"
)

// interpose puts a git on the PATH that first runs the script in $FAULT if its arguments and $GIT_DIR match $WHEN.
func interpose(t *testing.T) {
	real, err := exec.LookPath("git")
	must(t, err)
	dir := t.TempDir()
	script := "#!/bin/sh\ncase \"$* $GIT_DIR\" in *$WHEN*) eval \"$FAULT\";; esac\nexec \"$REAL_GIT\" \"$@\"\n"
	must(t, os.WriteFile(filepath.Join(dir, "git"), []byte(script), 0o755))
	t.Setenv("REAL_GIT", real)
	t.Setenv("PATH", dir+string(filepath.ListSeparator)+os.Getenv("PATH"))
}

func wantError(t *testing.T, what string, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", what, err, want)
	}
}

func TestAnyCallOfGitThatFailsIsReported(t *testing.T) {
	c := checkout(t, upstream+`clone --depth 2 --no-single-branch; cd ../down
		echo 'f binary' >.gitattributes; echo x >f; git init -q inner`, "down/sub")
	interpose(t)
	calls := map[string]func() error{
		"Diff":     func() error { _, err := c.Diff(t.Context(), "origin/main", t.TempDir()); return err },
		"WorkTree": func() error { _, err := c.WorkTree(t.Context()); return err },
		"Extract": func() error {
			return c.Extract(t.Context(), &Diff{Base: "HEAD"}, scratch.Dir(t.TempDir()), t.TempDir())
		},
	}
	const fails = "echo it broke >&2; exit 128"
	for _, f := range []struct{ call, when, fault, want string }{
		{"Diff", "--show-toplevel", `printf '/absent/top\nindex\nobjects\nfalse\n'; exit`, "/absent"},
		{"Diff", "--is-shallow-repository", `case "$*" in *toplevel*) echo one line; exit; esac;` + fails, "it broke"},
		{"Diff", "merge-base", fails, "it broke"},
		{"Diff", "HEAD^", fails, "it broke"},
		{"Diff", "rev-list", fails, "it broke"},
		{"Diff", "--stage", `printf '? ../a\0'; exit`, "names no file"},
		{"Diff", "check-ignore", fails, "it broke"},
		{"Diff", "--absolute-git-dir", fails, "it broke"},
		{"Diff", "--stage*inner", fails, "it broke"},
		{"Diff", "update-index", fails, "it broke"},
		{"Diff", "diff-index", "echo nonsense; exit", "unexpected line"},
		{"Diff", "--text", fails, "it broke"},
		{"WorkTree", "--stage", fails, "it broke"},
		{"WorkTree", "--porcelain", fails, "it broke"},
		{"Extract", "--show-toplevel", fails, "it broke"},
		{"Extract", "--stage", fails, "it broke"},
		{"Extract", "--ignored", fails, "it broke"},
	} {
		t.Setenv("WHEN", f.when)
		t.Setenv("FAULT", f.fault)
		wantError(t, f.call+" at "+f.when, calls[f.call](), f.want)
	}
}

// A countdown ends once it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAnInterruptAtAnyMoment(t *testing.T) {
	c := checkout(t, "start; touch ignored", ".")
	r, err := c.open(t.Context())
	must(t, err)
	for name, call := range map[string]func(context.Context) error{
		"Extract": func(ctx context.Context) error {
			return c.Extract(ctx, &Diff{Base: "HEAD"}, scratch.Dir(t.TempDir()), t.TempDir())
		},
		"mergeBase": func(ctx context.Context) error { _, err := r.mergeBase(ctx, "absent"); return err },
	} {
		for n := 0; ; n++ {
			ctx := &countdown{context.Background(), n}
			if err := call(ctx); ctx.left >= 0 {
				break
			} else if !errors.Is(err, context.Canceled) {
				t.Errorf("%s, at moment %d: got %v", name, n, err)
			}
		}
	}
}

// tooDeep makes folders whose paths are too long to use, which stops even root. It returns a short way to the last.
func tooDeep(t *testing.T, dir string) string {
	name := strings.Repeat("d", 200)
	for range 25 {
		must(t, errors.Join(os.MkdirAll(filepath.Join(dir, name), 0o755), os.Symlink(name, filepath.Join(dir, "l"))))
		dir = filepath.Join(dir, "l")
	}
	return dir
}

// nearlyTooLong makes a folder below which a path has room for only so many bytes.
func nearlyTooLong(t *testing.T, room int) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	for len(dir) < unix.PathMax-room-250 {
		dir += "/" + strings.Repeat("d", 200)
	}
	dir += "/" + strings.Repeat("d", unix.PathMax-room-len(dir)-2)
	must(t, os.MkdirAll(dir, 0o755))
	return dir
}

func TestPathsThatGrowTooLong(t *testing.T) {
	for room, want := range map[int]string{20: "mkdir ", 33: "alternates: file name too long"} {
		_, err := new(repo).sandbox(nearlyTooLong(t, room))
		wantError(t, "a sandbox", err, want)
	}
}

func TestAFolderInNoWorkTree(t *testing.T) {
	if w, err := checkout(t, "", ".").WorkTree(t.Context()); err != ErrNoWorkTree {
		t.Errorf("got %+v, %v", w, err)
	}
}

func TestFoldersThatCannotBeUsed(t *testing.T) {
	c := checkout(t, "start; git init -q inner; (cd inner; git update-index --add --cacheinfo 160000,$(git -C .. rev-parse HEAD),module)", ".")
	file, gone := filepath.Join(c.Dir, "sub", "a"), t.TempDir()
	tooDeep(t, filepath.Join(c.Dir, "inner", "module"))
	t.Chdir(gone)
	must(t, os.Remove(gone))
	diff := func(c Checkout, temp string) error { _, err := c.Diff(t.Context(), "HEAD", temp); return err }
	extract := func(dest, temp string) error {
		return c.Extract(t.Context(), &Diff{Base: "HEAD"}, scratch.Dir(dest), temp)
	}
	for name, f := range map[string]struct {
		err  error
		want string
	}{
		"a checkout that is gone":   {diff(Checkout{".", c.Procs}, t.TempDir()), "getwd"},
		"a checkout below a file":   {diff(Checkout{file + "/below", c.Procs}, t.TempDir()), "not a directory"},
		"a checkout that is absent": {diff(Checkout{gone, c.Procs}, t.TempDir()), "lstat /"},
		"temp is gone":              {diff(c, "."), "getwd"},
		"temp is a file":            {diff(c, file), "not a directory"},
		"a submodule is too deep":   {diff(c, t.TempDir()), "too long"},
		"no temp to extract with":   {extract(t.TempDir(), file), "not a directory"},
		"a repository elsewhere":    {(&repo{top: c.Dir, dir: "sub"}).checkVisible(t.Context(), nil), "can't make sub relative"},
	} {
		wantError(t, name, f.err, f.want)
	}
}

func TestAnIndexThatCannotBeCopied(t *testing.T) {
	c := checkout(t, "start", ".")
	interpose(t)
	t.Setenv("WHEN", "--show-toplevel")
	t.Setenv("FAULT", `printf '%s\nsub\n.git/objects\nfalse\n' "$PWD"; exit`)
	_, err := c.Diff(t.Context(), "HEAD", t.TempDir())
	wantError(t, "a folder for an index", err, "is a directory")
}

func TestNothingIsFilledInOutsideTheCopy(t *testing.T) {
	c := checkout(t, "start", ".")
	f := &filler{top: c.Dir, dest: t.TempDir(), in: scratch.Dir(t.TempDir()), left: allCopies}
	if err := f.fill("sub"); !errors.Is(err, scratch.ErrOutside) {
		t.Errorf("got %v", err)
	}
}
