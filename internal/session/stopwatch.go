package session

import (
	"time"

	"github.com/naysay/naysay/internal/trial"
)

// A Stopwatch times the phases of a session, and passes its progress on.
type Stopwatch struct {
	next           trial.Progress
	started, since time.Time
	phase          string
	phases         map[string]float64
}

// NewStopwatch starts one. next may be nil.
func NewStopwatch(next trial.Progress) *Stopwatch {
	return &Stopwatch{next: next, started: time.Now(), phases: map[string]float64{}}
}

func (c *Stopwatch) Phase(name string) {
	c.lap(name)
	if c.next != nil {
		c.next.Phase(name)
	}
}

func (c *Stopwatch) Advance(share float64, judged, total int) {
	if c.next != nil {
		c.next.Advance(share, judged, total)
	}
}

func (c *Stopwatch) lap(next string) {
	if c.phase != "" {
		c.phases[c.phase] += secondsSince(c.since)
	}
	c.phase, c.since = next, time.Now()
}

func (c *Stopwatch) stop() (seconds float64, phases map[string]float64) {
	c.lap("")
	return secondsSince(c.started), c.phases
}

func secondsSince(t time.Time) float64 { return float64(time.Since(t).Milliseconds()) / 1000 }
