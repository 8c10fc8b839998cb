package sweep

import (
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// countTests adds up the baseline's per-test results, which are indexed by suite. Each detector must
// have a test of its own that passed, so that a passing corpus cannot hide that all the unit tests
// were skipped.
func (e *engine) countTests(counted []*trial.Outcome) error {
	e.report.Tests = &mutant.Tests{}
	var said []string
	for _, d := range e.detectors() {
		own := &mutant.Tests{}
		for _, s := range d.suites {
			own.Passed += counted[s.index].Passed
			for _, name := range counted[s.index].Skipped {
				own.Skipped, own.SkippedNames = own.Skipped+1, append(own.SkippedNames, s.Name()+": "+name)
			}
		}
		slices.Sort(own.SkippedNames)
		opaque := slices.ContainsFunc(d.suites, func(s *suite) bool { return s.traits.Opaque })
		if opaque {
			said = append(said, "the command of "+d.name+" passed")
		}
		switch traits, all := d.suites[0].traits, e.report.Tests; {
		case opaque && own.Passed == 0:
			if err := someRan(d, counted); err != nil {
				return e.failed("baseline", err)
			}
			continue
		case traits.Fixtures && own.Passed == 1:
			said = append(said, "the one input of "+d.name+" got the right answer")
		case traits.Fixtures:
			said = append(said, fmt.Sprintf("all %d inputs of %s got the right answer", own.Passed, d.name))
		default:
			said = append(said, fmt.Sprintf("%d passed, %d skipped", own.Passed, own.Skipped))
			all.Passed, all.Skipped, all.SkippedNames = all.Passed+own.Passed, all.Skipped+own.Skipped, append(all.SkippedNames, own.SkippedNames...)
		}
		if err := somePassed(own); err != nil {
			return e.failed("baseline", err)
		}
	}
	e.passed("baseline", "green twice with no mutant: %s", strings.Join(said, "; "))
	return nil
}

// someRan returns an error if, for each of a detector's commands, the test runner's output says that no test passed.
func someRan(d detector, counted []*trial.Outcome) error {
	said := ""
	for _, s := range d.suites {
		if !s.traits.Opaque {
			continue
		}
		if said = counted[s.index].NonePassed; said == "" {
			return nil
		}
	}
	return mutant.Invalidf(mutant.NoTests, "the command of %s passed, but none of its tests did: its runner says %q", d.name, said).
		WithHint("give the tests what they need to run: a service, a variable or a build tag. If the command also runs tests of another kind, give those a [[detector]] of their own")
}

func somePassed(tests *mutant.Tests) error {
	if tests.Passed == 0 && tests.Skipped > 0 {
		return mutant.Invalidf(mutant.NoTests, "no test passed: %d skipped, such as %s", tests.Skipped, tests.SkippedNames[0]).
			WithHint("give the tests what they need to run: a service, a variable or a build tag")
	}
	if tests.Passed == 0 {
		return mutant.Invalidf(mutant.NoTests, "the test run was green, but no test passed").
			WithHint("check --skip and the tests' arguments; in Go, also build tags and TestMain")
	}
	return nil
}
