package sweep

import (
	"context"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A detector is the suites that share a detector's name. Each detector finishes before the next
// begins, so a kill is credited to the first one that can make it.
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
	e.byMutant = map[int][]*candidate{}
	for i, m := range e.mutants {
		if m.Status == "" {
			e.byMutant[i] = nil
		}
	}
	// Plan for all detectors first, so that the progress display knows the total.
	detectors := e.detectors()
	plans := make([][]*candidate, len(detectors))
	for i, d := range detectors {
		plans[i] = e.plan(d)
		e.total += len(plans[i])
	}
	for i, candidates := range e.byMutant {
		e.mutants[i].Verdict = combinedVerdict(candidates)
	}
	for i, d := range detectors {
		open := slices.DeleteFunc(plans[i], func(c *candidate) bool {
			status := e.mutants[c.index].Status
			if c.skipped = status == mutant.Unviable || status.For() && !e.EachDetector; c.skipped {
				e.advance(1, 1)
			}
			return c.skipped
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
		if err := e.measureDetector(ctx, d, open); err != nil {
			return err
		}
	}
	return nil
}

// resumeSkipped runs the candidates that were skipped because an earlier detector had caught their
// mutant, if that kill has since been taken back.
func (e *engine) resumeSkipped(ctx context.Context) error {
	for i := range e.mutants {
		for _, c := range e.byMutant[i] {
			if c.skipped && e.mutants[i].Status == "" {
				c.skipped, e.candidates = false, append(e.candidates, c)
				e.advance(-1, -1)
				if err := e.judge(ctx, []*candidate{c}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// measureDetector records, under EachDetector, how many mutants a detector catches by itself, and
// which of its fixtures catch any.
func (e *engine) measureDetector(ctx context.Context, d detector, judged []*candidate) error {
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
	return forAll(ctx, firstTests(len(s.tests)), func(ctx context.Context, i int) (err error) {
		record.Fixtures[i].Path = s.tests[i].Name
		record.Fixtures[i].Flips, err = e.fixtureCatches(ctx, s, i, kills)
		return err
	})
}

// fixtureCatches reports whether a fixture catches any of the killed mutants. The search for a kill
// stops at its first witness, so the other fixtures may not have been tried yet.
func (e *engine) fixtureCatches(ctx context.Context, s *suite, fixture int, kills []*candidate) (bool, error) {
	if slices.ContainsFunc(kills, func(c *candidate) bool { return c.Witness.TopLevel() == s.tests[fixture].Name }) {
		return true, nil
	}
	for _, c := range kills {
		search := c.kill.search
		if search.edit == trial.Woven && !s.firing[c.index].has(fixture) {
			continue
		}
		reds := 0
		for _, exclusive := range []bool{false, true} {
			run, err := e.try(ctx, s, request{Trial: trial.Trial{Mutants: []int{c.index}, Edit: search.edit}, selection: selection{fixture}, exclusive: exclusive})
			if err != nil {
				return false, err
			}
			if !search.killed(run) {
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
