package app

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
)

// These tests break a tool, a file or the run itself. The cause must come out, and no score.

type files = map[string]string

// A lab is a project, and the operation that is about to run on it.
type lab struct {
	*testing.T
	session.Request
	ctx    context.Context
	cancel context.CancelCauseFunc
	hooks  map[string]func()
}

func (l *lab) Advance(float64, int, int) {}

func (l *lab) Phase(name string) {
	if hook := l.hooks[name]; hook != nil {
		delete(l.hooks, name)
		hook()
	}
}

func (l *lab) must(err error) {
	if l.Helper(); err != nil {
		l.Fatal(err)
	}
}

// A step sets a lab up.
type step func(*lab)

func with(extra files) step {
	return func(l *lab) {
		for name, content := range extra {
			l.must(os.MkdirAll(filepath.Dir(filepath.Join(l.Dir, name)), 0o755))
			l.must(os.WriteFile(filepath.Join(l.Dir, name), []byte(content), 0o755))
		}
	}
}

func sh(script string) step {
	return func(l *lab) {
		command := exec.Command("sh", "-ec", script)
		command.Dir = l.Dir
		if out, err := command.CombinedOutput(); err != nil {
			l.Fatalf("%s: %v\n%s", script, err, out)
		}
	}
}

var committed = sh("git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm change")

func asking(change func(*session.Request)) step { return func(l *lab) { change(&l.Request) } }

func setting(name, value string) step { return func(l *lab) { l.Setenv(name, value) } }

// at puts a step off until a phase begins.
func at(phase string, later step) step { return func(l *lab) { l.hooks[phase] = func() { later(l) } } }

func interrupted(l *lab) { l.cancel(mutant.Invalidf(mutant.Interrupted, "by the test")) }

const injected = "injected fault"

// wrapped has a tool run some shell first, if its arguments match a shell's pattern.
func wrapped(tool, pattern, script string) step {
	return func(l *lab) {
		real, err := exec.LookPath(tool)
		l.must(err)
		dir := l.TempDir()
		l.must(os.WriteFile(filepath.Join(dir, tool), fmt.Appendf(nil, "#!/bin/sh\ncase \"$*\" in %s) %s;; esac\nexec '%s' \"$@\"\n", pattern, script, real), 0o755))
		l.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	}
}

func failing(tool, pattern string) step {
	return wrapped(tool, pattern, "echo "+injected+" >&2; exit 97")
}

func without(tool string) step {
	return func(l *lab) {
		dir := l.TempDir()
		for _, name := range []string{"sh", "git", "go", "node", "python3"} {
			if real, err := exec.LookPath(name); err == nil && name != tool {
				l.must(os.Symlink(real, filepath.Join(dir, name)))
			}
		}
		l.Setenv("PATH", dir)
	}
}

// An operation returns why it gave no outcome.
type operation func(*lab) (*mutant.Invalid, error)

func ofResult(run func(context.Context, session.Request) (*mutant.Result, error)) operation {
	return func(l *lab) (*mutant.Invalid, error) {
		r, err := run(l.ctx, l.Request)
		if err != nil {
			return nil, err
		}
		if !r.Valid && r.Score != nil {
			l.Errorf("an invalid run has the score %v", r.Score)
		}
		return r.Invalid, nil
	}
}

var sweeping, listing = ofResult(Sweep), ofResult(List)

func pinning(l *lab) (*mutant.Invalid, error) {
	return ofResult(func(ctx context.Context, r session.Request) (*mutant.Result, error) {
		result, _, err := Pin(ctx, r, true)
		return result, err
	})(l)
}

func clocking(l *lab) (*mutant.Invalid, error) {
	r, err := Clocks(l.ctx, l.Request)
	if err != nil {
		return nil, err
	}
	return r.Invalid, nil
}

// refuses runs an operation on a project, and wants some text in the reason why it gave no outcome.
func refuses(t *testing.T, want string, op operation, project files, steps ...step) {
	t.Helper()
	// The name would be part of each temporary path, and so of many reasons.
	t.Run("", func(t *testing.T) {
		t.Helper()
		if got := reasonOf(t, op, project, steps); !strings.Contains(got, want) {
			t.Errorf("got %.600s\nwant %s", got, want)
		}
	})
}

func reasonOf(t *testing.T, op operation, project files, steps []step) string {
	l := &lab{T: t, hooks: map[string]func(){}}
	l.Request = session.Request{Dir: testtree.Write(t, maps.Clone(project)), Progress: l, NoCache: true, Workers: 1}
	l.ctx, l.cancel = context.WithCancelCause(t.Context())
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	t.Setenv("NAYSAY_CACHE", t.TempDir())
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(l.Dir))
	for _, step := range steps {
		step(l)
	}
	invalid, err := op(l)
	if invalid != nil {
		return invalid.Error() + "\n" + invalid.Output
	}
	return fmt.Sprint(err)
}
