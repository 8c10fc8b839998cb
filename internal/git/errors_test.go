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

// A countdown is a context that is cancelled once Err has been called a given number of times.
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

func TestAFolderInNoWorkTree(t *testing.T) {
	if w, err := checkout(t, "", ".").WorkTree(t.Context()); err != ErrNoWorkTree {
		t.Errorf("got %+v, %v", w, err)
	}
}

func TestNothingIsFilledInOutsideTheCopy(t *testing.T) {
	c := checkout(t, "start", ".")
	f := &filler{top: c.Dir, dest: t.TempDir(), in: scratch.Dir(t.TempDir()), left: maxAllCopies}
	if err := f.fill("sub"); !errors.Is(err, scratch.ErrOutside) {
		t.Errorf("got %v", err)
	}
}
