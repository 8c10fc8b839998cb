package hosted

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A Journal is what the run-time scripts reported of one trial. They append a JSON array to a file for each
// event, with the event's kind first:
//
//	["begin", "test_expired"]
//	["fail", "test_expired", true, "DID NOT RAISE", "test_token.py:12"]
type Journal struct {
	Tests []trial.Test
	// Unfinished is the test that began and did not end, or "".
	Unfinished string
	Passed     int
	Skipped    []string
	Failures   []Failure
	// Outside counts the hits that belong to no test.
	Outside map[int]int
}

// A Failure is one failure of a test. Test is empty if it happened outside any.
type Failure struct {
	// Place is the file and line.
	Test, Text, Place string
	// Skip, for a failure outside any test, names for --skip the file that did not load, or a test whose hook failed.
	Skip string
	// Assertion is set if the test's own check failed, and not if the code crashed.
	Assertion bool
}

// An Event is one line of a journal.
type Event []byte

// Kind returns the event's first element.
func (e Event) Kind() string {
	kind, _, _ := bytes.Cut(bytes.TrimPrefix(e, []byte(`["`)), []byte(`"`))
	return string(kind)
}

// Read decodes the elements after the kind. It returns false for a broken line, as when a run was killed while writing.
func (e Event) Read(fields ...any) bool {
	return json.Unmarshal(e, new(append([]any{new(string)}, fields...))) == nil
}

// Parse reads the events that both languages write alike, and passes each other line to other.
func (j *Journal) Parse(content []byte, other func(Event)) {
	j.Outside = map[int]int{}
	for line := range bytes.Lines(content) {
		switch e := Event(line); e.Kind() {
		case "fail":
			var f Failure
			if e.Read(&f.Test, &f.Assertion, &f.Text, &f.Place, &f.Skip) {
				j.Failures = append(j.Failures, f)
			}
		case "skipped":
			var name string
			if e.Read(&name) {
				j.Skipped = append(j.Skipped, name)
			}
		default:
			other(e)
		}
	}
}

// End records that one of Tests has ended, with a result such as "passed" or "skipped".
func (j *Journal) End(test *trial.Test, result string, seconds float64) {
	test.Elapsed += time.Duration(seconds * float64(time.Second))
	if test.Skipped = result == "skipped"; test.Skipped {
		j.Skipped = append(j.Skipped, test.Name)
	} else if result == "passed" {
		j.Passed++
	}
}

// Outcome combines the journal with the switch and the process's result. It does not set the witness.
func (j *Journal) Outcome(run *lang.Run, ended proc.Result, output string) (*trial.Outcome, error) {
	outcome, _, err := run.Read()
	if err != nil {
		return nil, err
	}
	for _, test := range j.Tests {
		run.WithoutMarkers(test.Hits)
	}
	for m, n := range outcome.Outside {
		j.Outside[m] += n
	}
	outcome.Tests, outcome.Outside, outcome.Passed, outcome.Skipped = j.Tests, run.WithoutMarkers(j.Outside), j.Passed, j.Skipped
	outcome.Output, outcome.Elapsed, outcome.PeakMemory = run.WithUserPaths(output), ended.Elapsed, ended.PeakMemory
	return outcome, nil
}

// SetWitness gives the outcome of a red run its witness: the first failure or, if there is none or a limit
// stopped the run, the unfinished test. In the first case, amend may edit the witness before its output is clipped.
func (j *Journal) SetWitness(outcome *trial.Outcome, run *lang.Run, suite trial.Suite, ended proc.Result, amend func(*mutant.Witness)) {
	kind, stopped := lang.Stopped(ended)
	w := &mutant.Witness{Detector: suite.Detector(), Suite: suite.Name(), Test: j.Unfinished, Kind: cmp.Or(kind, mutant.Crash), Output: outcome.Output + "\n" + ended.State}
	if !stopped && len(j.Failures) > 0 {
		first := j.Failures[0]
		if w.Test, w.Output = first.Test, run.WithUserPaths(first.Text); first.Assertion {
			w.Kind = mutant.Assertion
		}
		if first.Place != "" && first.Test != "" {
			outcome.Symptom = first.Test + " " + first.Place
		}
		amend(w)
	}
	w.Top, w.Output = w.Test, proc.Clip(strings.TrimSpace(w.Output), lang.WitnessKept)
	outcome.Witness = w
	for _, f := range append(slices.Clip(j.Failures), Failure{Test: j.Unfinished}) {
		if name := cmp.Or(f.Test, f.Skip); name != "" && !slices.Contains(outcome.Failed, name) {
			outcome.Failed = append(outcome.Failed, name)
		}
	}
}

// ClockOutcome returns the outcome of a run for `naysay clocks`, which lists every test that failed.
// seen is the file in which the run's processes wrote the time that they saw.
func (j *Journal) ClockOutcome(ended proc.Result, output, seen string) *trial.Outcome {
	outcome := &trial.Outcome{Passed: j.Passed, Skipped: j.Skipped, Elapsed: ended.Elapsed, Clocks: trial.ReadClocks(seen)}
	if ended.Stopped == proc.NotStopped && ended.Code == 0 {
		return outcome
	}
	for _, f := range j.Failures {
		if !slices.ContainsFunc(outcome.Failures, func(other trial.Failure) bool { return other.Test == f.Test }) {
			outcome.Failures = append(outcome.Failures, trial.Failure{Test: f.Test, Output: f.Text})
		}
	}
	if outcome.CutShort = j.Unfinished != "" || len(outcome.Failures) == 0; outcome.CutShort {
		outcome.Failures = append(outcome.Failures, trial.Failure{Test: j.Unfinished, Output: output + "\n" + ended.State})
	}
	return outcome
}

// Variables turns a list of KEY=value into the map that a script is given.
func Variables(environ []string) map[string]string {
	variables := map[string]string{}
	for _, variable := range environ {
		key, value, _ := strings.Cut(variable, "=")
		variables[key] = value
	}
	return variables
}

// LongestLoad limits the time that a test runner may take to start and load the tests.
const LongestLoad = 10 * time.Minute
