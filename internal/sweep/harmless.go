package sweep

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A mutant changes more than behaviour. A plain edit changes the file's text, which a checksum, a
// formatter, a linter or a type checker may reject. And any mutant may leave code unreached, which a
// coverage floor (a required minimum of coverage) rejects. Such a red is not a kill. The control in
// this file makes harmless edits that have only those side effects, and stops the sweep if a witness
// fails on them too.

const harmlessControl = "comment-passes"

// A red is a mutant's failed run, to be compared with the runs of harmless edits.
type red struct {
	suite   *suite
	mutant  int
	edit    trial.Edit
	witness *mutant.Witness
	// testFailed is the TestFailed of its outcome.
	testFailed bool
}

// reds returns the kills that gave verdicts, other than those by a time or memory limit.
func (e *engine) reds() (all []red) {
	for i, m := range e.mutants {
		for _, c := range e.byMutant[i] {
			if m.Status == mutant.Caught && c.kill != nil && c.Witness == m.Witness {
				all = append(all, red{c.kill.search.suite, i, c.kill.search.edit, m.Witness, c.kill.testFailed})
			}
		}
	}
	return all
}

// controlHarmless returns an error if any kill could come from a check of the text or of coverage.
func (e *engine) controlHarmless(ctx context.Context) error {
	reds, tried := e.reds(), false
	// A run with a plain edit is slow. So where edits need no build, one run pads all the files that a suite has kills in.
	padded := map[*suite][]int{}
	for _, r := range reds {
		sameFile := func(m int) bool { return e.mutants[m].File == e.mutants[r.mutant].File }
		if (r.suite.traits.Opaque || r.suite.Traits().Mirrored && r.witness.TopLevel() == "") && !slices.ContainsFunc(padded[r.suite], sameFile) {
			padded[r.suite] = append(padded[r.suite], r.mutant)
		}
	}
	for _, r := range reds {
		objection, err := e.objectionTo(ctx, r, padded[r.suite])
		if err != nil {
			return err
		}
		if objection != nil {
			return e.failed(harmlessControl, objection)
		}
		tried = tried || r.edit == trial.Plain || r.witness.TopLevel() == ""
	}
	if tried {
		e.passed(harmlessControl, "no kill comes from a checksum, a linter or a coverage floor")
	}
	return nil
}

var coverageLine = regexp.MustCompile(`(?im)^(.*\b(un)?cover(age|ed)\b.*(%|threshold|below|minimum|floor|low).*|.*%.*\bcover(age|ed)\b.*)$`)

// blamesCoverage reports whether a red's output complains of coverage. That finds the floors which
// padding does not trigger: one on a single function, or one in a file that cannot be padded. For a
// file that can be, a line that the green run prints too, apart from its numbers, is taken for a mere
// report.
func (e *engine) blamesCoverage(r red) bool {
	usual := digits.ReplaceAllString(r.suite.output, "")
	return slices.ContainsFunc(coverageLine.FindAllString(r.witness.Output, -1), func(line string) bool {
		return e.build.Unpadded[r.mutant] || !strings.Contains(usual, strings.TrimSpace(digits.ReplaceAllString(line, "")))
	})
}

// objectionTo returns an error that says why a red may not be about behaviour, or nil if it is. padded
// has one mutant from each file to pad; if it is nil, only the red's own file is padded.
func (e *engine) objectionTo(ctx context.Context, r red, padded []int) (*mutant.Invalid, error) {
	// A coverage floor is checked after the tests have run, so its failure names no test.
	if r.witness.TopLevel() == "" && !r.suite.traits.NoCoverage {
		if padded == nil {
			padded = []int{r.mutant}
		}
		w, err := e.failsAlike(ctx, r, trial.Padded, padded)
		if err != nil {
			return nil, err
		}
		if w != nil {
			return coverageFloorError(fmt.Sprintf("%s goes red when only code that never runs is added to the source", witnessName(w)), w), nil
		}
		if r.suite.traits.Opaque && e.blamesCoverage(r) && !r.testFailed {
			return coverageFloorError(fmt.Sprintf("%s speaks of coverage, and of no failed test, for the mutant at %s", witnessName(r.witness), e.mutants[r.mutant].Place()), r.witness), nil
		}
	}
	if r.edit != trial.Plain {
		return nil, nil // a woven trial has the same source text as the baseline
	}
	// A named test that searches the source for `if false` is a real test, so it only gets the Untidy
	// edit. The same search as a step of a command is a linter, which Stubbed exposes.
	edit := trial.Untidy
	if r.suite.traits.Opaque {
		edit = trial.Stubbed
	}
	w, err := e.failsAlike(ctx, r, edit, []int{r.mutant})
	if w == nil {
		return nil, err
	}
	return mutant.Invalidf(mutant.ControlFailed, "%s goes red when only a comment or dead code is added to %s, so its kills prove nothing", witnessName(w), e.mutants[r.mutant].File).
		WithHint("it checks the file's text, as a checksum, a formatter, a linter or a type checker does: turn that check off for the sweep%s", e.orSkip(w)).WithOutput(w.Output), nil
}

func coverageFloorError(what string, w *mutant.Witness) *mutant.Invalid {
	return mutant.Invalidf(mutant.ControlFailed, "%s, so its kills may be a coverage floor's", what).
		WithHint("run the tests without the floor, and without any check of the files' text, in a [[detector]]").WithOutput(w.Output)
}

// failsAlike makes a harmless edit to the files of some mutants. If the suite then fails in a way that
// cannot be told from the red, it returns that witness.
func (e *engine) failsAlike(ctx context.Context, r red, edit trial.Edit, files []int) (*mutant.Witness, error) {
	control, err := e.tryHarmless(ctx, r.suite, edit, files, nil)
	if err != nil || !control.Red() {
		return nil, err
	}
	// The run stopped at its first failure, which may have come before the red's witness ran. Try that test by itself.
	if test, known := r.suite.testOf(r.witness); known && control.Witness.TopLevel() != r.witness.TopLevel() {
		tests := r.suite.complete(selection{test})
		if against, err := e.control(ctx, r.suite, tests); against != nil || err != nil {
			return nil, err
		}
		if control, err = e.tryHarmless(ctx, r.suite, edit, files, tests); err != nil || !control.Red() {
			return nil, err
		}
	}
	if control.Witness.TopLevel() != r.witness.TopLevel() {
		return nil, nil
	}
	// A command's kill stands if its runner reported a failed test for the mutant, and the harmless
	// edit either failed no test or failed one with no mention of coverage, as a test that counts
	// lines would.
	noFloor := edit == trial.Padded && !strings.Contains(strings.ToLower(control.Output+control.Witness.Output), "cover")
	if r.suite.traits.Opaque && (!control.TestFailed || noFloor) && r.testFailed {
		return nil, nil
	}
	return control.Witness, nil
}

// tryHarmless runs a selection with a harmless edit to the files of some mutants. The outcome is remembered.
func (e *engine) tryHarmless(ctx context.Context, s *suite, edit trial.Edit, files []int, tests selection) (*trial.Outcome, error) {
	key := fmt.Sprint(edit, tests)
	for _, m := range files {
		key += "\n" + e.mutants[m].File
	}
	return s.harmless.do(key, func() (*trial.Outcome, error) {
		run, err := e.try(ctx, s, request{Trial: trial.Trial{Mutants: files, Edit: edit, FailFast: true}, selection: tests, exclusive: true})
		if isUnbuilt(err) {
			return &trial.Outcome{}, nil // the build rejects this edit but accepted the mutant, so the two differ
		}
		return run.Outcome, err
	})
}

// isUnbuilt reports whether a trial could not run because its edit does not build.
func isUnbuilt(err error) bool { return mutant.HasReason(err, mutant.BuildFailed) }
