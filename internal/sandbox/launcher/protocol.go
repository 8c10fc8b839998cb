//go:build linux

// Package launcher is Linux's sandbox. A launcher is a copy of naysay that serves one worker. It sets the
// sandbox up once, and then starts each process of that worker's trials inside it, so a trial costs no set-up.
//
// One thread of the launcher is confined, and starts the processes, which inherit its confinement. The other
// threads stay free, to run the [supervisor.Supervisor]. The launcher adopts all orphans. When naysay ends, for
// whatever reason, it kills what is left.
//
// Behind the supervisor, the kernel protects files in one of two ways. With user namespaces, the launcher has
// mounts of its own: all is read-only, but for the workspace and some throwaway layers (layers.go). It then also
// has a network of its own. Without them, it uses Landlock (landlock.go).
package launcher

import (
	"syscall"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// The launcher's descriptors. Requests and replies are gobs on the first. Before each request to start a
// process, its open files arrive on the second.
const messagesDescriptor, filesDescriptor = 3, 4

// A Setup is the first message to a launcher.
type Setup struct {
	policy.Policy
	Mode mutant.SandboxMode
	// Hardware is the address of one of the machine's network interfaces, or nil if none has one.
	Hardware []byte
	// Work is an unused path in the scratch folder, for the layers.
	Work string
	// NewestLandlock makes the launcher do without the features of later versions, for testing. 0 is no limit.
	NewestLandlock int
}

// A request has one of its fields set.
type request struct {
	Start *command
	Reset bool
	// Undo goes with EndTrial.
	EndTrial, Undo bool
}

type command struct {
	Path, Dir string
	Args, Env []string
	// Orphaned is the signal that the process gets if the launcher dies.
	Orphaned syscall.Signal
}

// A message is the reply to the latest request or, if Ended is set, the news that a process has ended.
type message struct {
	Ended  bool
	Pid    int
	Status syscall.WaitStatus
	// Errno says why a process could not start, and Failure why anything else failed.
	Errno    syscall.Errno
	Failure  string
	Layers   policy.Paths
	Activity policy.Activity
}
