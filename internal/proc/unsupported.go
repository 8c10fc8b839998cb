//go:build !linux && !darwin

package proc

import (
	"io"
	"os"
	"syscall"
	"time"
)

// Supported reports whether process trees can be held to limits on this
// system. Here tools run, so mutants can be listed, but no trial may.
const Supported = false

const needsGuardian = false

func ownSession() *syscall.SysProcAttr         { return nil }
func detached() *syscall.SysProcAttr           { return nil }
func serverSession() *syscall.SysProcAttr      { return nil }
func readWaiting(*os.File) []byte              { return nil }
func batched(pipe *os.File) io.ReadCloser      { return pipe }
func processes() []process                     { return nil }
func processesSince(int) []process             { return nil }
func (process) runnable() bool                 { return false }
func (process) waitsBeyond(time.Duration) bool { return false }
func marked(int, string) bool                  { return false }
func waitStatus(int) (none syscall.WaitStatus) { return none }
func freeze(int)                               {}
func kill(int)                                 {}
func killGroup(int)                            {}

// OwnPeakMemory returns 0: it is not known here.
func OwnPeakMemory() int64 { return 0 }
