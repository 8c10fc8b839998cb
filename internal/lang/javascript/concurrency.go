package javascript

import (
	"sync"
	"sync/atomic"
)

// concurrency lets a runner's test files run at the same time, until serial is set because they are seen to
// interfere. They may do so unnoticed by the user, if the runner has only ever run them one by one.
type concurrency struct {
	serial atomic.Bool
	lock   sync.RWMutex
	// begun and running count runs.
	begun, running atomic.Int64
}

// take waits until a run may start. Call done when it ends, to learn whether another run overlapped it.
func (t *concurrency) take() (done func() (overlapped bool)) {
	unlock := t.lock.RUnlock
	if t.serial.Load() {
		t.lock.Lock()
		unlock = t.lock.Unlock
	} else {
		t.lock.RLock()
	}
	place, overlapped := t.begun.Add(1), t.running.Add(1) > 1
	return func() bool {
		defer unlock()
		t.running.Add(-1)
		return overlapped || t.begun.Load() != place
	}
}
