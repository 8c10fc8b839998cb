package woven

import (
	"runtime"
	"sync/atomic"
	"syscall"
	"unsafe"
)

// T is the part of a *testing.T or a *testing.F that Enter uses.
type T interface {
	Name() string
	Cleanup(func())
	Failed() bool
	Skipped() bool
}

// A label is a goroutine's profiler label. Goroutines inherit it, which tells
// parallel tests apart. To a profiler it looks like an empty set.
type label struct {
	_       [8]uintptr
	started int64
}

var labels []label

// owns reports whether this process is the one whose tests are recorded: the first to start a test. If a
// test runs its own binary again, that child must not disturb the record.
func owns(test int) bool {
	if words == nil {
		return false
	}
	if words[CrashInTest] != 0 {
		crash()
	}
	if test >= int(words[Tests]) {
		return false // a test of some other suite, which this one started
	}
	pid := uint32(syscall.Getpid())
	if atomic.CompareAndSwapUint32(&words[Owner], 0, pid) {
		labels = make([]label, words[Tests])
		address := uint64(uintptr(unsafe.Pointer(&labels[0])))
		words[LabelsLow], words[LabelsHigh] = uint32(address), uint32(address>>32)
	}
	return labels != nil
}

// Serve, if set, takes the place of the first test, and never returns.
var Serve func()

// Enter marks the start of a top-level test. One that is called by another is
// part of the caller.
func Enter(t T, test int, name string) {
	if serve := Serve; serve != nil {
		Serve = nil
		serve()
	}
	isNil := (*[2]unsafe.Pointer)(unsafe.Pointer(&t))[1] == nil // as in TestX(nil)
	if isNil || t.Name() != name || !owns(test) {
		return
	}
	start(test)
	// The first cleanup registered runs last, after every subtest.
	t.Cleanup(func() {
		switch {
		case t.Failed():
			finish(test, Failed)
		case t.Skipped():
			finish(test, Skipped)
		default:
			finish(test, ending())
		}
	})
}

// ending returns Failed if the test is being unwound by a panic or Goexit, and else Passed. Package testing
// runs the cleanups of a test that panics before it marks the test as failed.
func ending() uint32 {
	var stack [16]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(0, stack[:])])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); frame.Function == "runtime.gopanic" || frame.Function == "runtime.Goexit" {
			return Failed
		}
	}
	return Passed
}

// Parallel stands in for t.Parallel, so that the wait is not charged to the test.
func Parallel(test int, parallel func()) {
	if labels == nil || words[Current] != uint32(test+1) {
		parallel()
		return
	}
	words[Current] = 0
	paused := microseconds()
	parallel()
	labels[test].started += microseconds() - paused
}

// Example marks the start of an example, and returns the marker for its end.
func Example(test int) func() {
	if !owns(test) || words[Current] != 0 {
		return func() {}
	}
	start(test)
	return func() { finish(test, ending()) }
}

// setState keeps a failure, which a later round of -count must not hide.
func setState(test int, state uint32) {
	if cell := &words[layout.States+test]; *cell != Failed {
		*cell = state
	}
}

func start(test int) {
	setState(test, Running)
	words[Current] = uint32(test + 1)
	words[Pending] = 0
	labels[test].started = microseconds()
	if words[Recording] != 0 {
		setLabel(unsafe.Pointer(&labels[test]))
	}
	watchAgain()
}

// runsAlone reports whether a test is the only one that has started and not finished.
func runsAlone(test int) bool {
	for other, state := range words[layout.States:layout.Micros] {
		if (state == Running) != (other == test) {
			return false
		}
	}
	return test >= 0
}

// watchAgain watches the mutants that were made idle once they had fired in a test.
func watchAgain() {
	for id := 0; words[Recording] != 0 && id < len(modes); id++ {
		if modes[id] == Idle && hits[id] != 0 {
			modes[id] = Watch
		}
	}
}

func finish(test int, state uint32) {
	setState(test, state)
	words[layout.Micros+test] += uint32(microseconds() - labels[test].started)
	atomic.CompareAndSwapUint32(&words[Current], uint32(test+1), 0)
	watchAgain()
}

// runningTest returns the row of the matrix for the calling goroutine. It trusts the goroutine's label over
// Current, because a test that calls t.Parallel in a helper stays Current while it waits.
func runningTest() int {
	// The address is read from the switch because each module of a workspace
	// has its own copy of this package.
	first := uint64(words[LabelsHigh])<<32 | uint64(words[LabelsLow])
	test := (uint64(uintptr(getLabel())) - first) / uint64(unsafe.Sizeof(label{}))
	if first != 0 && test < uint64(words[Tests]) && words[layout.States+int(test)] == Running {
		return int(test) + 1
	}
	return int(words[Current])
}
