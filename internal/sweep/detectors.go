package sweep

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A detector is the suites that go by one name. Each is taken to its end
// before the next, so the first that can catch a mutant gets the credit.
type detector struct {
	name   string
	suites []*suite
}

func (e *engine) detectors() (all []detector) {
	for _, s := range e.suites {
		if len(all) == 0 || all[len(all)-1].name != s.Detector() {
			all = append(all, detector{name: s.Detector()})
		}
		all[len(all)-1].suites = append(all[len(all)-1].suites, s)
	}
	return all
}

// detect runs the detectors in their order.
func (e *engine) detect(ctx context.Context) error {
	e.trails = map[int]*trail{}
	for i, m := range e.mutants {
		if m.Status == "" {
			e.trails[i] = &trail{}
		}
	}
	// All are planned first, so that progress has its total.
	detectors := e.detectors()
	plans := make([][]*candidate, len(detectors))
	for i, d := range detectors {
		plans[i] = e.plan(d)
		e.total += len(plans[i])
	}
	for i, t := range e.trails {
		e.mutants[i].Verdict = t.verdict()
	}
	for i, d := range detectors {
		open := slices.DeleteFunc(plans[i], func(c *candidate) bool {
			status := e.mutants[c.index].Status
			if c.spared = status == mutant.Unviable || status.For() && !e.EachDetector; c.spared {
				e.advance(1, 1)
			}
			return c.spared
		})
		e.candidates = append(e.candidates, open...)
		for _, batch := range e.batches(open) {
			if err := e.judge(ctx, batch); err != nil {
				return err
			}
		}
		if err := e.recheck(ctx, open); err != nil {
			return err
		}
		if err := e.credit(ctx, d, open); err != nil {
			return err
		}
	}
	return nil
}

// revive gives the later detectors their turn at mutants whose kill the closing control took back.
func (e *engine) revive(ctx context.Context) error {
	for i := range e.mutants {
		if t := e.trails[i]; t != nil {
			for _, c := range t.candidates {
				if c.spared && e.mutants[i].Status == "" {
					c.spared, e.candidates = false, append(e.candidates, c)
					e.advance(-1, -1)
					if err := e.judge(ctx, []*candidate{c}); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

// credit records a detector, and under EachDetector what it does by itself.
func (e *engine) credit(ctx context.Context, d detector, judged []*candidate) error {
	record := &e.report.Detectors[slices.IndexFunc(e.report.Detectors, func(r mutant.Detector) bool { return r.Name == d.name })]
	if !e.EachDetector {
		return nil
	}
	kills := slices.DeleteFunc(slices.Clone(judged), func(c *candidate) bool { return !c.Status.For() })
	record.CaughtAlone = new(len(kills))
	s := d.suites[0]
	if !s.traits.Fixtures {
		return nil
	}
	record.Fixtures = make([]mutant.Fixture, len(s.tests))
	searches, ctx := errgroup.WithContext(ctx)
	for i, test := range s.tests {
		record.Fixtures[i].Path = test.Name
		searches.Go(func() (err error) {
			record.Fixtures[i].Flips, err = e.flips(ctx, s, i, kills)
			return err
		})
	}
	return searches.Wait()
}

// flips reports whether one fixture catches any mutant. A hunt stops at its
// first witness, so the other fixtures have yet to be asked.
func (e *engine) flips(ctx context.Context, s *suite, fixture int, kills []*candidate) (bool, error) {
	if slices.ContainsFunc(kills, func(c *candidate) bool { return c.Witness.TopLevel() == s.tests[fixture].Name }) {
		return true, nil
	}
	for _, c := range kills {
		l := c.kill.leg
		if l.edit == trial.Woven && !s.firing[c.index].has(fixture) {
			continue
		}
		reds := 0
		for _, alone := range []bool{false, true} {
			run, err := e.try(ctx, s, request{Trial: trial.Trial{Mutants: []int{c.index}, Edit: l.edit}, selection: selection{fixture}, alone: alone})
			if err != nil {
				return false, err
			}
			if !l.killed(run) {
				break
			}
			reds++
		}
		if reds == 2 {
			return true, nil
		}
	}
	return false, nil
}
