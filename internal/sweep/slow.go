package sweep

import (
	"fmt"
	"sync"
	"time"
)

// A pace says how often a baseline run is looked at, after how long the user is told of a slow test, and how often of a
// run that is still going.
type pace struct{ glance, slowTest, slowSuite time.Duration }

var usualPace = pace{time.Second, 15 * time.Second, time.Minute}

// watchSlow returns a trial's OnStart, which tells the user what a slow baseline is waiting for, and the function that
// ends the watch.
func (e *engine) watchSlow(s *suite, p pace) (onStart func(running func() string), stop func()) {
	if e.Notice == nil {
		return nil, func() {}
	}
	ended := make(chan struct{})
	var watching sync.WaitGroup
	var once sync.Once
	onStart = func(running func() string) {
		once.Do(func() { watching.Go(func() { e.reportSlow(s, p, running, ended) }) })
	}
	return onStart, func() { close(ended); watching.Wait() }
}

func (e *engine) reportSlow(s *suite, p pace, running func() string, ended <-chan struct{}) {
	ticker := time.NewTicker(p.glance)
	defer ticker.Stop()
	test, began, since, told := "", time.Now(), time.Now(), time.Now()
	for named := false; ; {
		select {
		case <-ended:
			return
		case <-ticker.C:
		}
		if now := running(); now != test {
			test, since, named = now, time.Now(), false
		}
		switch spent := time.Since(began).Round(time.Second); {
		case test != "" && !named && time.Since(since) >= p.slowTest:
			e.Notice(fmt.Sprintf("the baseline has waited %s for %s (in %s); leave it out with %s%s", p.slowTest, test, s.Name(), e.skipFlag((&redSuite{suite: s, failing: []string{test}}).patterns()), orShort(s)))
			named = true
		case time.Since(told) < p.slowSuite:
			continue
		case test == "":
			e.Notice(fmt.Sprintf("the baseline of %s has run for %s, and is not in any test that naysay can name", s.Name(), spent))
		default:
			e.Notice(fmt.Sprintf("the baseline of %s has run for %s, and is now in %s; leave slow tests out with --skip%s", s.Name(), spent, test, orShort(s)))
		}
		told = time.Now()
	}
}
