package sandbox

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/policy"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// Options describe a sandbox.
type Options struct {
	// Off turns the sandbox off. Its boxes then contain nothing.
	Off bool
	// Write and Connect are the config's lists. Paths in them, and in what is reported, are relative to Root.
	Write, Connect []string
	Root           string
	// Project is the folder that mirrors copy.
	Project string
	// Scratch is naysay's temporary folder, and Dir an empty folder in it for the sandbox's own files.
	Scratch scratch.Dir
	Dir     string
	// Writable has folders of naysay's own, outside Scratch, that trials must be able to write to.
	Writable []string
	// Observe has the boxes record what their processes read.
	Observe bool
}

// A Sandbox makes boxes. Its methods may be called from many goroutines.
type Sandbox struct {
	Options
	// prepare makes what all boxes share.
	prepare func() error
	policy  policy.Policy
	targets *targets
	homes   sync.Map // of func() *scratch.Snapshot, by folder

	choosing sync.Mutex // held until the first box has found its mode
	mu       sync.Mutex // guards what follows
	mode     mutant.SandboxMode
	boxes    []*Box
}

// New returns a sandbox, which the caller must Close. It does nothing until a box is used.
func New(options Options) *Sandbox {
	s := &Sandbox{Options: options}
	s.prepare = sync.OnceValue(func() (err error) {
		if s.policy, err = s.newPolicy(); err == nil {
			s.targets, err = newTargets(s.Dir)
		}
		return err
	})
	if s.Off {
		s.mode = mutant.SandboxOff
	}
	return s
}

// Record says how trials were contained. It is nil if no box has been set up.
func (s *Sandbox) Record() *mutant.Sandbox {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch s.mode {
	case "":
		return nil
	case mutant.SandboxOff, mutant.OuterSandbox:
		return &mutant.Sandbox{Mode: s.mode}
	}
	return &mutant.Sandbox{Mode: s.mode, Write: s.Write, Connect: s.Connect}
}

// Close ends all processes of all boxes, and removes what they left in the system's temporary folders.
func (s *Sandbox) Close() {
	s.mu.Lock()
	boxes := s.boxes
	s.boxes = nil
	s.mu.Unlock()
	var closing sync.WaitGroup
	for _, b := range boxes {
		closing.Go(b.Close)
	}
	closing.Wait()
	if s.targets == nil {
		return
	}
	s.targets.close()
	s.policy.Claims.Remove(s.policy.Claims.All())
}

// enclose sets a box up in the sandbox's mode. The first box finds out which that is.
func (s *Sandbox) enclose(b *Box) error {
	if err := s.prepare(); err != nil {
		return err
	}
	s.choosing.Lock()
	candidates := modes()
	if known := s.Record(); known != nil {
		s.choosing.Unlock()
		candidates = []mutant.SandboxMode{known.Mode}
	} else {
		defer s.choosing.Unlock()
	}
	var failures []string
	for _, mode := range candidates {
		err := b.open(mode)
		if err == nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.mode = mode
			return nil
		}
		failures = append(failures, fmt.Sprintf("%s: %s", mode, strings.ReplaceAll(err.Error(), "\n", ": ")))
	}
	if len(failures) == 0 {
		failures = []string{errNoMode.Error()}
	}
	return mutant.Invalidf(mutant.NoSandbox, "no sandbox can be set up here, so nothing was run (%s)", strings.Join(failures, "; "))
}

var errNoMode = errors.New("naysay has none for this system")
