package javascript

import (
	"cmp"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// durations is the range of the times that runs with no mutant have taken. A trial's time limit is based on
// runs in a loaded process, so it has to be extended for a run that must load first.
type durations struct {
	mu                sync.Mutex
	quickest, slowest time.Duration
}

// add records a time, unless it is 0, and returns the range so far.
func (p *durations) add(took time.Duration) (quickest, slowest time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if took > 0 {
		p.quickest, p.slowest = min(took, cmp.Or(p.quickest, took)), max(took, p.slowest)
	}
	return p.quickest, p.slowest
}

// recordDuration records a green run of the whole suite. The gap between its slowest and quickest runs
// estimates the runner's start-up time.
func (t *suite) recordDuration(took time.Duration) {
	quickest, slowest := t.durations.add(took)
	t.starts.add(slowest - quickest)
}

// extendLimits allows for a run in a new worker process. If transforms is set, it also allows for compiling
// the files. That time is the most seen in any of the runner's suites, since whichever ran first paid it.
func (t *suite) extendLimits(limits proc.Limits, transforms bool) proc.Limits {
	_, needed := t.durations.add(0)
	if _, start := t.starts.add(0); transforms {
		needed += start
	}
	if limits.Time > 0 {
		limits.Time = max(limits.Time, needed*3/2)
	}
	if limits.Stuck > 0 {
		limits.Stuck += needed * 3 / 2
	}
	return limits
}

// isMostlyLoading reports whether a run spent more time outside its tests than in them.
func isMostlyLoading(outcome *trial.Outcome) bool {
	var testing time.Duration
	for _, test := range outcome.Tests {
		testing += test.Elapsed
	}
	return outcome.Elapsed-testing > max(testing, 100*time.Millisecond)
}
