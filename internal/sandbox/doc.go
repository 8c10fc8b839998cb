// Package sandbox keeps trials from harming the machine. docs/safety.md is the users' account.
//
// A [Sandbox] serves one sweep, and has a [Box] for each worker. A process that a box starts may change only
// that worker's folder and the shared one, connect only to what the box started, and signal only that.
//
// # Modes
//
// The first box tries its system's modes in turn, and the others use the same one:
//
//	mode        files outside                       sockets and signals
//	outer       left to the naysay that runs this one in a trial
//	namespaces  changes go to a throwaway layer     seccomp, and a network for each box
//	landlock    changes fail                        seccomp
//	seatbelt    changes fail                        sandbox-exec
//
// Package launcher has the two modes of Linux, and package supervisor their use of seccomp.
//
// Where the home folder has no layer, a box gives its trials a private one (private.go). That is mostly lazy
// links to the real one, which the supervisor replaces with copies as they are written to.
//
// # The control
//
// Before a box runs anything, a probe in it tries to change a file, to connect to two servers and to signal a
// process, all of which naysay made for the purpose. If any of that works, or if the probe cannot do the same
// things within the box, the mode is not used. See control.go.
//
// # Helper processes
//
// The launcher, the probe and the process that the probe aims at are naysay itself, started with a special
// first argument. This package's init function notices that, so it works in a test binary too.
package sandbox
