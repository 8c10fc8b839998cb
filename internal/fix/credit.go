package fix

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A test must pass at least fewestRepeats times, and up to mostRepeats while that takes less than repeatTime.
// It must fail redRepeats times without the check.
const (
	fewestRepeats, mostRepeats = 4, 20
	repeatTime                 = 2 * time.Second
	redRepeats                 = 2
)

// try runs some tests of one suite.
func (p *proof) try(ctx context.Context, tr trial.Trial, tests ...*test) (*trial.Outcome, error) {
	for _, t := range tests {
		tr.Tests = append(tr.Tests, t.cases...)
	}
	whole := p.after[tests[0].suite.Name()]
	tr.Limits, tr.FailFast = p.limits(whole.Elapsed, whole.PeakMemory), true
	if whole.Stopped() {
		tr.Limits = p.limits(0, 0)
	}
	return p.run(ctx, tests[0].suite, trial.Request{Trial: tr})
}

// checkRepeatable refuses tests that do not pass every time with no mutant, each alone and all together.
func (p *proof) checkRepeatable(ctx context.Context, tests []*test) error {
	var groups [][]*test
	for _, t := range tests {
		groups = append(groups, []*test{t})
	}
	if err := trial.Each(ctx, groups, func(ctx context.Context, alone []*test) error { return p.repeat(ctx, alone, 1) }); err != nil {
		return err
	}
	groups = nil
	for _, suite := range p.Suites {
		if own := slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return t.suite.Name() != suite.Name() }); len(own) > 0 {
			groups = append(groups, own)
		}
	}
	return trial.Each(ctx, groups, func(ctx context.Context, together []*test) error { return p.repeat(ctx, together, mostRepeats) })
}

// repeat runs tests up to some number of times. After a red it goes on, to tell a flaky test from one that always fails.
func (p *proof) repeat(ctx context.Context, tests []*test, times int) error {
	var red *mutant.Witness
	green, began := false, time.Now()
	for run := 0; run < times && (run < fewestRepeats || time.Since(began) < repeatTime); run++ {
		outcome, err := p.try(ctx, trial.Trial{}, tests...)
		switch {
		case err != nil:
			return err
		case outcome.Red():
			red, times = outcome.Witness, mostRepeats
		default:
			green = true
		}
		if red != nil && (green || outcome.Stopped()) {
			break
		}
	}
	switch {
	case red == nil:
		return nil
	case green:
		return redRefusal(Flaky, red, "passes on some runs and fails on others, with no mutant")
	}
	return redRefusal(Red, red, "fails with no mutant")
}

// credit says which test closes which of the mutants that the sweep has newly seen caught. It refuses a catch that
// does not come from running the code, and a new test that closes nothing.
func (p *proof) credit(ctx context.Context, added []*test) (tests []Test, _ error) {
	var closed []int
	for i, m := range p.stage.Mutants {
		if was := p.was[m.ID]; was != nil && was.Status.Against() && m.Status.For() {
			closed = append(closed, i)
		}
	}
	var mu sync.Mutex
	closes := map[string][]int{}
	witnesses := map[string]*test{}
	err := trial.Each(ctx, closed, func(ctx context.Context, m int) error {
		catchers, err := p.catchers(ctx, m, added)
		mu.Lock()
		defer mu.Unlock()
		for _, t := range catchers {
			key := t.suite.Name() + " " + t.name
			closes[key], witnesses[key] = append(closes[key], m), t
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	var idle []string
	for _, t := range added {
		if key := t.suite.Name() + " " + t.name; closes[key] == nil {
			idle = append(idle, t.name)
		}
	}
	if len(idle) > 0 {
		refusal := refuse(CatchesNothing, "%s catches no mutant that was uncaught", idle[0])
		refusal.Detail, refusal.Tests = refusal.Detail+p.nearMiss(added, idle[0]), idle
		return nil, refusal
	}
	if len(closed) == 0 {
		return nil, refuse(CatchesNothing, "the change catches no mutant that was uncaught")
	}
	var extended []*test
	for _, key := range slices.Sorted(maps.Keys(closes)) {
		t := Test{Name: witnesses[key].name, Author: p.author}
		for _, m := range slices.Sorted(slices.Values(closes[key])) {
			t.Closes = append(t.Closes, p.stage.Mutants[m].ID)
		}
		if tests = append(tests, t); !slices.Contains(added, witnesses[key]) {
			extended = append(extended, witnesses[key])
		}
	}
	return tests, p.checkRepeatable(ctx, extended)
}

// nearMiss says what a test that catches nothing does do.
func (p *proof) nearMiss(added []*test, name string) string {
	t := added[slices.IndexFunc(added, func(t *test) bool { return t.name == name })]
	if t.ran == 0 {
		return ": it is skipped"
	}
	for _, i := range slices.Sorted(maps.Keys(t.fires)) {
		if m := p.stage.Mutants[i]; m.Status.Against() {
			return ": it reaches " + m.Place() + ", but passes without that check too"
		}
	}
	return ": it makes none of the open checks fail"
}

// catchers returns the new tests that catch a mutant or, if none does, the old test that now does.
func (p *proof) catchers(ctx context.Context, m int, added []*test) (catchers []*test, _ error) {
	site := p.stage.Mutants[m]
	witness := p.testOf(site.Witness)
	if !p.Woven[m] {
		// Nothing shows whether a test runs such code. But one that quotes it is looking at its text.
		if quote := strings.TrimSpace(site.Original); len(quote) >= shortestQuote && p.adds(quote) {
			return nil, p.notFired(witness, site, "quotes its source")
		}
		return p.redWith(ctx, trial.Trial{Mutants: []int{m}, Edit: trial.Plain}, added, witness)
	}
	firing := slices.DeleteFunc(slices.Clone(added), func(t *test) bool { return t.fires[m] == 0 && p.after[t.suite.Name()].Outside[m] == 0 })
	catchers, err := p.redWith(ctx, trial.Trial{Mutants: []int{m}}, firing, witness)
	if err != nil {
		return nil, err
	}
	if len(catchers) == 0 {
		return nil, p.notFired(witness, site, "fails when the source is edited, but not when the running code skips the check")
	}
	if p.author == BySearch {
		return catchers, nil
	}
	// An agent's test could tell that the mutant is on without running it, from naysay's own files.
	defer p.stage.Release(m)
	if complaint, err := p.stage.Viable(ctx, m, trial.Plain); complaint != "" || err != nil {
		return catchers, err
	}
	confirmed, err := p.redWith(ctx, trial.Trial{Mutants: []int{m}, Edit: trial.Plain}, catchers, nil)
	if err == nil && len(confirmed) == 0 {
		err = p.notFired(catchers[0], site, "fails when naysay switches the mutant on, but not when the check is taken out of the source")
	}
	return confirmed, err
}

const shortestQuote = 12

// adds reports whether the change adds an occurrence of some text.
func (p *proof) adds(text string) bool {
	for _, c := range p.change {
		if strings.Count(string(c.New), text) > strings.Count(string(c.Old), text) {
			return true
		}
	}
	return false
}

func (p *proof) notFired(t *test, site *mutant.Mutant, how string) error {
	refusal := refuse(NotFired, "%s catches %s without running it: it %s", t.name, site.Place(), how)
	refusal.Tests = []string{t.name}
	return refusal
}

// testOf returns the test that a witness names or, failing that, its whole suite.
func (p *proof) testOf(w *mutant.Witness) *test {
	at := max(0, slices.IndexFunc(p.Suites, func(s trial.Suite) bool { return s.Name() == cmp.Or(w.Suite, w.Detector) }))
	suite := p.Suites[at]
	return cmp.Or(testsOf(suite, p.after[suite.Name()])[function(w.TopLevel())], &test{suite: suite, name: suite.Name()})
}

// redWith returns the tests that fail every time in a trial. If there is none, it tries the fallback, which may be nil.
func (p *proof) redWith(ctx context.Context, tr trial.Trial, tests []*test, fallback *test) (red []*test, _ error) {
	for _, t := range tests {
		if !t.suite.Reaches(tr.Mutants[0]) {
			continue
		}
		reds, runs := 0, 0
		for ; runs < redRepeats && reds == runs; runs++ {
			outcome, err := p.try(ctx, tr, t)
			if err != nil {
				return nil, err
			}
			// A test may fail for a reason of its own, before the mutant has run.
			if outcome.Red() && (tr.Edit.IsPlain() || outcome.Hits[tr.Mutants[0]] > 0) {
				reds++
			}
		}
		if reds == redRepeats {
			red = append(red, t)
		} else if reds > 0 {
			refusal := refuse(Flaky, "%s catches %s on some runs only", t.name, p.stage.Mutants[tr.Mutants[0]].Place())
			refusal.Tests = []string{t.name}
			return nil, refusal
		}
	}
	if len(red) == 0 && fallback != nil {
		return p.redWith(ctx, tr, []*test{fallback}, nil)
	}
	return red, nil
}
