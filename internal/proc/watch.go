package proc

import (
	"context"
	"slices"
	"time"
)

// tick is how often a process tree is sampled.
const tick = 50 * time.Millisecond

// watch samples the process tree at result.Pid until exited is closed, and then returns true. It
// returns false as soon as the tree passes a limit or ctx ends.
func watch(ctx context.Context, exited <-chan struct{}, limits Limits, result *Result) bool {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	if limits == (Limits{Unmeasured: true}) {
		ticker.Stop()
	}
	var clock activeClock
	const enoughSamples = 3
	blockedSamples := 0
	for last := time.Now(); ; {
		select {
		case <-exited:
			return true
		case <-ctx.Done():
			return false
		case <-ticker.C:
		}
		now := time.Now()
		members := tree(processesSince(result.Pid), result.Pid, "")
		load := measure(members)
		clock.advance(now.Sub(last), load)
		last = now
		result.PeakMemory = max(result.PeakMemory, load.memory)
		// Several samples in a row must agree, since the threads are not all read at one moment.
		if blockedSamples++; limits.Stuck == 0 || clock.spent < limits.Stuck-enoughSamples*tick || !allWaitBeyond(members, limits.Time) {
			blockedSamples = 0
		}
		switch {
		case limits.Memory > 0 && load.memory > limits.Memory:
			result.Stopped = OutOfMemory
			return false
		case limits.Time > 0 && clock.spent > limits.Time, limits.Stuck > 0 && clock.computed > limits.Stuck, blockedSamples >= enoughSamples:
			result.Stopped = OutOfTime
			return false
		}
	}
}

// A load is one sample of a process tree.
type load struct {
	cpu    time.Duration
	memory int64
	// runnable is set if some thread was running, or waiting for a processor or a disk.
	runnable bool
	// suspended is set if some process had been stopped by a signal or a debugger.
	suspended bool
}

func measure(tree []process) load {
	var sum load
	for _, p := range tree {
		sum.cpu += p.cpu
		sum.memory += p.memory
		sum.runnable = sum.runnable || p.runnable()
		sum.suspended = sum.suspended || p.state == 'T' || p.state == 't'
	}
	return sum
}

func allWaitBeyond(tree []process, limit time.Duration) bool {
	return len(tree) > 0 && !slices.ContainsFunc(tree, func(p process) bool { return !p.waitsBeyond(limit) })
}

// An activeClock counts the time that a tree spent computing or sleeping, but not the time that it
// waited for a busy machine. So load on the machine cannot make a test time out.
type activeClock struct {
	// computed is the part of spent in which it was computing.
	spent, computed time.Duration
	cpu             time.Duration
}

func (c *activeClock) advance(wall time.Duration, now load) {
	used := max(now.cpu-c.cpu, 0)
	c.cpu = now.cpu
	if now.runnable {
		c.spent, c.computed = c.spent+min(wall, used), c.computed+min(wall, used)
		return
	}
	// The tree is asleep. If this sample is late, naysay itself was starved or suspended, and does not
	// know what happened meanwhile, so count at most two ticks.
	asleep := min(wall, 2*tick)
	if now.suspended {
		// Someone may have paused a healthy test, or a mutant may have left a child stopped for good.
		// Counting a tenth of the time is patient with the first, and still ends the second.
		asleep /= 10
	}
	c.spent += asleep
}
