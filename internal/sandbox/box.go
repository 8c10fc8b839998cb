package sandbox

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox/policy"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Box contains the processes of one worker. It is set up when it is first used.
type Box struct {
	// Dir is the worker's own folder.
	Dir string

	sandbox *Sandbox
	once    sync.Once
	err     error
	inside  enclosure
	// private has the box's own copies of folders such as the home folder, and env the variables that name them.
	private []*scratch.Mirror
	env     []string
}

// An enclosure is one mode's way to contain processes.
type enclosure interface {
	// Launch is a [proc.Starter].
	Launch(*exec.Cmd) (*proc.Process, error)
	// Reset empties the throwaway layers.
	Reset() error
	// EndTrial returns what has happened since it was last called.
	EndTrial(undo bool) (policy.Activity, error)
	Close()
}

// unenclosed starts processes as they are.
type unenclosed struct{}

func (unenclosed) Launch(cmd *exec.Cmd) (*proc.Process, error) { return proc.StartHere(cmd) }
func (unenclosed) Reset() error                                { return nil }
func (unenclosed) EndTrial(bool) (policy.Activity, error)      { return policy.Activity{}, nil }
func (unenclosed) Close()                                      {}

// NewBox returns a box for a worker whose own folder is dir, in the scratch folder.
func (s *Sandbox) NewBox(dir string) *Box {
	s.mu.Lock()
	defer s.mu.Unlock()
	b := &Box{Dir: dir, sandbox: s}
	s.boxes = append(s.boxes, b)
	return b
}

// Ready sets the box up and runs its control, unless that has been done.
func (b *Box) Ready() error {
	b.once.Do(func() {
		s := b.sandbox
		switch b.err = errors.Join(s.Scratch.MkdirAll(b.Dir), s.Scratch.MkdirAll(s.Scratch.Shared())); {
		case b.err != nil:
		case s.Off:
			b.inside = unenclosed{}
		default:
			b.err = s.enclose(b)
		}
	})
	return b.err
}

// open sets the box up in one mode, and keeps that if it passes the control.
func (b *Box) open(mode mutant.SandboxMode) error {
	s := b.sandbox
	p := s.policy
	p.Own, p.Private = policy.Paths{b.Dir, s.Scratch.Shared()}, filepath.Join(b.Dir, "h")
	inside, layers, err := newEnclosure(mode, p, b.Dir+"-"+string(mode), s.targets)
	if err != nil {
		return err
	}
	if err = s.targets.control(inside, b.Dir); err == nil && mode != mutant.OuterSandbox {
		err = b.makePrivate(p.Private, slices.Concat(layers, p.Write), mode)
	}
	if err != nil {
		inside.Close()
		return err
	}
	b.inside = inside
	return nil
}

// Contain makes a command run in the box. Its own variables take precedence over the box's.
func (b *Box) Contain(c proc.Command) (proc.Command, error) {
	if err := b.Ready(); err != nil {
		return c, err
	}
	c.Env, c.Starter = slices.Concat(b.env, c.Env), b.inside.Launch
	return c, nil
}

// HasPrivateHome reports whether the box's processes have another HOME than naysay.
func (b *Box) HasPrivateHome() bool {
	return b.Ready() == nil && slices.ContainsFunc(b.env, func(variable string) bool { return variable[:5] == "HOME=" })
}

// Original returns the user's file that a path in a private folder stands for. Any other path is returned as it is.
func (b *Box) Original(path string) string {
	for _, folder := range b.private {
		if fspath.Within(folder.Root, path) {
			return filepath.Join(folder.Of(), path[len(folder.Root):])
		}
	}
	return path
}

// Reset undoes what the box's processes have changed outside the worker's mirrors and temporary folders.
func (b *Box) Reset() error {
	if err := b.Ready(); err != nil {
		return err
	}
	for _, folder := range b.private {
		if err := folder.Restore(); err != nil {
			return err
		}
	}
	return b.inside.Reset()
}

// EndTrial returns what has happened in the box since it was last called. If undo is set, it also removes what has
// been made since then in the system's temporary folders. That is for a mutant's trial: what the tests always make
// there, another worker may be using.
func (b *Box) EndTrial(undo bool) (policy.Activity, error) {
	if err := b.Ready(); err != nil {
		return policy.Activity{}, err
	}
	did, err := b.inside.EndTrial(undo)
	for i, one := range did.Blocked {
		one.Target, one.Allow = b.Original(one.Target), b.Original(one.Allow)
		did.Blocked[i] = b.sandbox.shorten(b.sandbox.narrow(one))
	}
	did.Blocked = slices.CompactFunc(did.Blocked, func(a, b mutant.Blocked) bool {
		return a.Target == b.Target && a.Action == b.Action && a.Discarded == b.Discarded
	})
	return did, err
}

var errClosed = errors.New("the sandbox is closed")

// Close ends all of the box's processes. It may be called more than once.
func (b *Box) Close() {
	b.once.Do(func() { b.err = errClosed })
	if b.inside != nil {
		b.inside.Close()
	}
}
