package sweep

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// A mutant changes more than behaviour. A plain edit changes the file's bytes,
// which a checksum, a formatter, a linter or a type checker may reject, and any
// mutant may leave code unreached, which a coverage floor rejects. Such a red
// is no catch. The control in this file makes edits that have those side
// effects and no other, and stops the sweep if a witness fails on them too.

const harmlessControl = "comment-passes"

// A red is a mutant's failed run, which has yet to be told from a check's complaint.
type red struct {
	suite   *suite
	mutant  int
	edit    trial.Edit
	witness *mutant.Witness
	// outcome is nil for a kill that an earlier, stopped sweep made.
	outcome *trial.Outcome
}

// reds returns the kills that did not come from a limit.
func (e *engine) reds() (all []red) {
	for i, m := range e.mutants {
		if m.Status != mutant.Caught {
			continue
		}
		at := slices.IndexFunc(e.suites, func(s *suite) bool { return s.Name() == m.Witness.Suite && s.Detector() == m.Witness.Detector })
		if at < 0 {
			continue
		}
		r := red{suite: e.suites[at], mutant: i, edit: trial.Plain, witness: m.Witness}
		if e.build.Woven[i] {
			r.edit = r.suite.edit()
		}
		if t := e.trails[i]; t != nil {
			for _, c := range t.candidates {
				if c.kill != nil && c.Witness == m.Witness {
					r.edit, r.outcome = c.kill.leg.edit, &trial.Outcome{TestFailed: c.kill.testFailed}
				}
			}
		}
		all = append(all, r)
	}
	return all
}

func (e *engine) controlHarmless(ctx context.Context) error {
	reds, tried := e.reds(), false
	// Each run of a command is the whole of it, so one pads all the files.
	padded := map[*suite][]int{}
	for _, r := range reds {
		sameFile := func(m int) bool { return e.mutants[m].File == e.mutants[r.mutant].File }
		if r.suite.traits.Opaque && !slices.ContainsFunc(padded[r.suite], sameFile) {
			padded[r.suite] = append(padded[r.suite], r.mutant)
		}
	}
	for _, r := range reds {
		doubt, err := e.doubtRed(ctx, r, padded[r.suite])
		if err != nil {
			return err
		}
		if doubt != nil {
			return e.failed(harmlessControl, doubt)
		}
		tried = tried || r.edit == trial.Plain || r.witness.TopLevel() == ""
	}
	if tried {
		e.passed(harmlessControl, "no kill comes from a checksum, a linter or a coverage floor")
	}
	return nil
}

var coverageLine = regexp.MustCompile(`(?im)^(.*\b(un)?cover(age|ed)\b.*(%|threshold|below|minimum|floor|low).*|.*%.*\bcover(age|ed)\b.*)$`)

// blamesCoverage finds by its output a floor that padding does not trip: one on a
// single function, say, or in a language that naysay cannot pad. In the first
// case, a line that the green run has too, but for its numbers, is only a report.
func (e *engine) blamesCoverage(r red) bool {
	usual := digits.ReplaceAllString(r.suite.output, "")
	return slices.ContainsFunc(coverageLine.FindAllString(r.witness.Output, -1), func(line string) bool {
		return e.build.Unpadded[r.mutant] || !strings.Contains(usual, strings.TrimSpace(digits.ReplaceAllString(line, "")))
	})
}

// doubtRed returns the reason, if there is one, to think that a red is not about
// behaviour. padded has a mutant of each file to pad; without any, the red's own file is.
func (e *engine) doubtRed(ctx context.Context, r red, padded []int) (*mutant.Invalid, error) {
	// A coverage floor is checked after the tests, so it names none.
	if r.witness.TopLevel() == "" {
		if padded == nil {
			padded = []int{r.mutant}
		}
		w, err := e.failsAlike(ctx, r, trial.Padded, padded)
		if err != nil {
			return nil, err
		}
		if w != nil {
			return floorDoubt(fmt.Sprintf("%s goes red when only code that never runs is added to the source", culprit(w)), w), nil
		}
		if r.suite.traits.Opaque && e.blamesCoverage(r) {
			if failed, err := e.testFailed(ctx, r); !failed {
				return floorDoubt(fmt.Sprintf("%s speaks of coverage, and of no failed test, for the mutant at %s", culprit(r.witness), e.mutants[r.mutant].Place()), r.witness), err
			}
		}
	}
	if r.edit != trial.Plain {
		return nil, nil // the text was the same as in the baseline
	}
	// A test that looks for a disabled check is a test. The same search as a step of a command is a linter.
	edit := trial.Untidy
	if r.suite.traits.Opaque {
		edit = trial.Stubbed
	}
	w, err := e.failsAlike(ctx, r, edit, []int{r.mutant})
	if w == nil {
		return nil, err
	}
	return mutant.Invalidf(mutant.ControlFailed, "%s goes red when only a comment or dead code is added to %s, so its kills prove nothing", culprit(w), e.mutants[r.mutant].File).
		WithHint("it checks the file's text, as a checksum, a formatter, a linter or a type checker does: turn that check off for the sweep%s", orSkip(w)).WithOutput(w.Output), nil
}

func floorDoubt(what string, w *mutant.Witness) *mutant.Invalid {
	return mutant.Invalidf(mutant.ControlFailed, "%s, so its kills may be a coverage floor's", what).
		WithHint("run the tests without the floor, and without any check of the files' text, in a [[detector]]").WithOutput(w.Output)
}

// failsAlike returns the witness against a harmless edit, if that cannot be told from the red's.
func (e *engine) failsAlike(ctx context.Context, r red, edit trial.Edit, files []int) (*mutant.Witness, error) {
	control, err := e.tryHarmless(ctx, r.suite, edit, files, nil)
	if err != nil || !control.Red() {
		return nil, err
	}
	// The run stopped at its first failure, so it may not have got to the witness.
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
	// A test that fails on padding with no word of coverage is no floor: it may count lines.
	noFloor := edit == trial.Padded && !strings.Contains(strings.ToLower(control.Output+control.Witness.Output), "cover")
	if r.suite.traits.Opaque && (!control.TestFailed || noFloor) {
		if failed, err := e.testFailed(ctx, r); failed || err != nil {
			return nil, err
		}
	}
	return control.Witness, nil
}

// testFailed reports whether a runner behind a command said that a test failed in a red.
func (e *engine) testFailed(ctx context.Context, r red) (bool, error) {
	if r.outcome != nil {
		return r.outcome.TestFailed, nil
	}
	run, err := e.try(ctx, r.suite, request{Trial: trial.Trial{Mutants: []int{r.mutant}, Edit: r.edit, FailFast: true}, alone: true})
	return err == nil && run.TestFailed, err
}

// tryHarmless runs a selection with a harmless edit to some mutants' files. Each such run is made once.
func (e *engine) tryHarmless(ctx context.Context, s *suite, edit trial.Edit, files []int, tests selection) (*trial.Outcome, error) {
	key := fmt.Sprint(edit, tests)
	for _, m := range files {
		key += "\n" + e.mutants[m].File
	}
	once, _ := s.harmless.LoadOrStore(key, sync.OnceValues(func() (*trial.Outcome, error) {
		run, err := e.try(ctx, s, request{Trial: trial.Trial{Mutants: files, Edit: edit, FailFast: true}, selection: tests, alone: true})
		if isUnbuilt(err) {
			return &trial.Outcome{}, nil // the build objects, and it did not object to the mutant
		}
		return run.Outcome, err
	}))
	return once.(func() (*trial.Outcome, error))()
}

func isUnbuilt(err error) bool {
	invalid, ok := errors.AsType[*mutant.Invalid](err)
	return ok && invalid.Reason == mutant.BuildFailed
}
