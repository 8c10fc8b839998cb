package proc

import (
	"context"
	"time"
)

const tick = 50 * time.Millisecond

// watch waits for exited and returns true, or returns false as soon as the
// tree passes a limit or ctx ends.
func watch(ctx context.Context, exited <-chan struct{}, limits Limits, result *Result) bool {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	if limits == (Limits{Unmeasured: true}) {
		ticker.Stop()
	}
	var clock fairClock
	for last := time.Now(); ; {
		select {
		case <-exited:
			return true
		case <-ctx.Done():
			return false
		case <-ticker.C:
		}
		now := time.Now()
		load := measure(tree(processesSince(result.Pid), result.Pid, ""))
		clock.advance(now.Sub(last), load)
		last = now
		result.PeakMemory = max(result.PeakMemory, load.memory)
		switch {
		case limits.Memory > 0 && load.memory > limits.Memory:
			result.Stopped = OutOfMemory
			return false
		case limits.Time > 0 && clock.spent > limits.Time:
			result.Stopped = OutOfTime
			return false
		}
	}
}

// A load is one sample of a process tree.
type load struct {
	cpu    time.Duration
	memory int64
	// eager is set if some thread was running, or waiting for a processor or a disk.
	eager bool
	// suspended is set if some process had been stopped by a signal or a debugger.
	suspended bool
}

func measure(tree []process) load {
	var sum load
	for _, p := range tree {
		sum.cpu += p.cpu
		sum.memory += p.memory
		sum.eager = sum.eager || p.eager()
		sum.suspended = sum.suspended || p.state == 'T' || p.state == 't'
	}
	return sum
}

// A fairClock counts the time that a tree spent computing or sleeping, and
// not the time for which a busy machine kept it waiting.
type fairClock struct {
	spent time.Duration
	cpu   time.Duration
}

func (c *fairClock) advance(wall time.Duration, now load) {
	used := max(now.cpu-c.cpu, 0)
	c.cpu = now.cpu
	if now.eager {
		c.spent += min(wall, used)
		return
	}
	// A late sample means that we were starved or suspended ourselves, and
	// says nothing about the time in between.
	asleep := min(wall, 2*tick)
	if now.suspended {
		// Someone may have paused a healthy test, or a mutant may have left a
		// child stopped for good. A slow clock spares the one and ends the other.
		asleep /= 10
	}
	c.spent += asleep
}
