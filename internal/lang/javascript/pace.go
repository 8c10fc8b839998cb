package javascript

import (
	"cmp"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A pace is how long runs with no mutant have taken. A trial's time limit goes
// by those in a loaded process, so one that must load first needs more.
type pace struct {
	mu                sync.Mutex
	quickest, slowest time.Duration
}

// add returns the range of the times so far, with one more unless it is 0.
func (p *pace) add(took time.Duration) (quickest, slowest time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if took > 0 {
		p.quickest, p.slowest = min(took, cmp.Or(p.quickest, took)), max(took, p.slowest)
	}
	return p.quickest, p.slowest
}

// note takes in a green run of the whole suite.
func (t *suite) note(took time.Duration) {
	quickest, slowest := t.pace.add(took)
	t.starts.add(slowest - quickest)
}

// allow raises a limit to what a whole run may take in a new worker or, with
// transforms, in a runner that has not seen these files. Any of its suites may have paid for those.
func (t *suite) allow(limits proc.Limits, transforms bool) proc.Limits {
	_, needed := t.pace.add(0)
	if _, start := t.starts.add(0); transforms {
		needed += start
	}
	if limits.Time > 0 {
		limits.Time = max(limits.Time, needed*3/2)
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
