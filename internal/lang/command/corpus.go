package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// A corpus is a verifier and its fixtures, which it must either all accept or all refuse. Each fixture
// counts as a test.
type corpus struct {
	base
	fixtures []detector.Fixture
	// valid has the inputs which show that a refusing command can also accept. If anyWillDo is set, they were
	// borrowed from another command's detector, so it need accept only one.
	valid     []detector.Fixture
	anyWillDo bool
}

func newCorpus(b base) (*corpus, error) {
	c := &corpus{base: b}
	var err error
	if c.fixtures, err = c.read(c.config.Inputs); err != nil || c.config.Kind == config.Accepts {
		return c, err
	}
	return c, c.findValid()
}

func (c *corpus) read(globs []string) ([]detector.Fixture, error) {
	fixtures, err := detector.Fixtures(cmp.Or(c.config.From, c.stage.Config.Root), globs)
	for i := range fixtures {
		if c.config.From != "" {
			fixtures[i].Path = filepath.Join(c.config.From, fixtures[i].Path)
		}
	}
	if mistake, ok := errors.AsType[*detector.FixtureError](err); ok {
		reason := mutant.ControlFailed
		if errors.Is(err, detector.ErrNoMatch) {
			reason = mutant.NoTests
		}
		return nil, c.invalidf(reason, "has no sound inputs: %s", mistake.Detail).WithHint("%s", mistake.Hint)
	}
	return fixtures, err
}

func (*corpus) Traits() trial.Traits { return trial.Traits{Mirrored: true, Fixtures: true} }

// A corpusRun runs the verifier on the fixtures for one trial.
type corpusRun struct {
	*corpus
	run      *lang.Run
	verifier detector.Verifier
	setting  detector.Setting
}

func (c *corpus) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	run, command, dir, err := c.begin(ctx, tr)
	if err != nil {
		return nil, err
	}
	defer run.End()
	endings := filepath.Join(tr.Home, "endings")
	run.Env = append(run.Env, lang.EndingsVariable+"="+endings)
	i := corpusRun{
		corpus: c, run: run,
		verifier: detector.Verifier{Command: command, AcceptCodes: c.config.AcceptCodes, RefuseCodes: c.config.RefuseCodes},
		setting:  detector.Setting{Dir: dir, Env: run.Environ(), Limits: tr.Limits, Workspace: tr.Workspace, Handled: func() bool { return allEndedWell(endings) }},
	}
	result, started := &trial.Outcome{}, time.Now()
	for _, f := range c.fixtures {
		if tr.Tests == nil || slices.Contains(tr.Tests, f.Path) {
			if err := i.test(ctx, f, result); err != nil {
				return nil, err
			}
		}
		if result.Witness != nil {
			break
		}
	}
	outcome, _, err := run.Read()
	if err != nil {
		return nil, err
	}
	result.Attached, result.Loaded, result.Hits, result.Followers, result.Elapsed = true, outcome.Loaded, outcome.Hits, outcome.Followers, time.Since(started)
	if tr.PerTestResults && result.Witness == nil {
		err = i.checkAcceptsValid(ctx)
	}
	return result, err
}

// allEndedWell reports whether every interpreter ended without an uncaught exception. It reads and removes
// the file that lang.EndingsVariable names.
func allEndedWell(path string) bool {
	marks, _ := os.ReadFile(path)
	_ = os.Remove(path) // there may be none
	return len(marks) > 0 && bytes.Count(marks, []byte("(")) == bytes.Count(marks, []byte(")"))
}

func (i corpusRun) ask(ctx context.Context, f detector.Fixture) (detector.Answer, error) {
	answer, err := i.verifier.Ask(ctx, i.setting, f)
	if err != nil {
		answer.Verdict = detector.Crashed
		answer.Why, err = i.startFailure(i.run.Trial, err)
	}
	i.run.CleanUp(answer.Ended)
	return answer, err
}

// test runs the verifier on one fixture, and adds the result to an outcome.
func (i corpusRun) test(ctx context.Context, f detector.Fixture, outcome *trial.Outcome) error {
	answer, err := i.ask(ctx, f)
	if err != nil {
		return err
	}
	outcome.Output, outcome.PeakMemory = answer.Output, max(outcome.PeakMemory, answer.Ended.PeakMemory)
	if i.run.Record {
		hits, err := i.run.Drain()
		if err != nil {
			return err
		}
		outcome.Tests = append(outcome.Tests, trial.Test{Name: f.Path, Elapsed: answer.Ended.Elapsed, Hits: hits})
	}
	wrong, hint := i.fault(f, answer)
	if wrong == "" {
		outcome.Passed++
		return nil
	}
	kind, stopped := lang.Stopped(answer.Ended)
	if !stopped {
		kind = map[bool]mutant.Failure{true: mutant.Crash, false: mutant.Assertion}[answer.Verdict == detector.Crashed]
	}
	text := strings.TrimSpace(f.Path + " " + wrong + "\n" + proc.Clip(answer.Output, lang.WitnessKept))
	outcome.Witness = &mutant.Witness{Detector: i.Detector(), Suite: i.Name(), Test: f.Path, Top: f.Path, Kind: kind, Output: text}
	// A verifier may accept in silence, so its output alone does not say what went wrong.
	outcome.Output = f.Path + " " + wrong + "\n" + answer.Output
	outcome.Symptom, outcome.Fault, outcome.Hint = f.Path+" "+wrong, wrong, hint
	if len(i.run.Mutants) == 0 && answer.Verdict != detector.Accepted {
		outcome.Hint = i.withCRLFHint(f, hint)
	}
	return nil
}

// fault says what is wrong with an answer, if anything, and what to do if no mutant is to blame.
func (c *corpus) fault(f detector.Fixture, answer detector.Answer) (wrong, hint string) {
	switch accepts := c.config.Kind == config.Accepts; {
	case answer.Verdict == detector.Crashed:
		return "crashes the command (" + answer.Why + ")", "a crash is no refusal: " + answer.Hint
	case accepts && answer.Verdict == detector.Refused:
		return "is refused", "a valid input must be accepted; check the command's paths, and the input"
	case !accepts && answer.Verdict == detector.Accepted:
		return "is accepted", "a forgery that gets through is a bug in the verifier, or no forgery; mend one or the other"
	case !accepts && len(answer.Missing) > 0:
		return fmt.Sprintf("is refused for another reason than %q", answer.Missing[0]), "make the fixture break only that rule, or correct its reason file"
	}
	return "", ""
}

// withCRLFHint extends a hint if the fixture has CRLF line ends, the likeliest cause of an unexpected
// refusal.
func (c *corpus) withCRLFHint(f detector.Fixture, hint string) string {
	if file, yes := detector.HasCRLF(c.stage.Config.Root, f); yes {
		return fmt.Sprintf("%s has CRLF line ends; if git put them there, mark the fixtures -text in .gitattributes and check them out again. Otherwise: %s", file, hint)
	}
	return hint
}
