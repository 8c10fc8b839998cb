package command

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/trial"
)

// tests is a test command whose tests naysay cannot tell apart. Its exit status says whether it is red.
type tests struct{ base }

func (tests) Traits() trial.Traits { return trial.Traits{Mirrored: true, Opaque: true} }

func (t tests) Run(ctx context.Context, tr trial.Trial) (*trial.Outcome, error) {
	run, command, dir, err := t.begin(ctx, tr)
	if err != nil {
		return nil, err
	}
	defer run.End()
	run.Env = append(run.Env, lang.NoFloorVariable+"=1")
	goOutput := func() []byte { return nil }
	if tr.PerTestResults {
		if goOutput, err = watchGoTests(run); err != nil {
			return nil, err
		}
	}
	totals := &summary{}
	lines := detector.LineWriter(totals.read)
	output, ended := &proc.Capture{Keep: lang.Kept}, proc.Result{Code: notFound}
	if command[0], err = detector.Resolve(command[0], dir, run.Environ()); err == nil {
		ended, err = tr.Exec(ctx, proc.Command{Args: command, Dir: dir, Env: run.Environ(), Output: io.MultiWriter(output, lines), Limits: tr.Limits})
		run.CleanUp(ended)
	}
	if err != nil {
		if ended.State, err = t.startFailure(tr, err); err != nil {
			return nil, err
		}
	}
	outcome, _, err := run.Read()
	if err != nil {
		return nil, err
	}
	outcome.Attached, outcome.Output, outcome.Elapsed, outcome.PeakMemory = true, output.String(), ended.Elapsed, ended.PeakMemory
	_, _ = lines.Write(append([]byte("\n"), goOutput()...))
	if tr.PerTestResults {
		// Code that runs within a runner may add that runner's totals to the log. There may be no log.
		logged, _ := os.ReadFile(run.LogPath())
		_, _ = lines.Write(append([]byte("\n"), logged...))
	}
	_ = lines.Close()
	outcome.TestFailed, outcome.SomeSkipped, outcome.NonePassed = totals.failed(), totals.skipped, totals.nonePassed()
	kind, stopped := lang.Stopped(ended)
	switch {
	case stopped:
	case ended.Code == 0:
		return outcome, nil
	case ended.Code < 0 || ended.Code >= notExecutable:
		kind = mutant.Crash
	default:
		kind = mutant.Assertion
	}
	text := strings.TrimSpace(strings.TrimSpace(outcome.Output) + "\n" + ended.State)
	outcome.Witness = &mutant.Witness{Detector: t.Detector(), Suite: t.Name(), Kind: kind, Output: proc.Clip(text, lang.WitnessKept)}
	outcome.Hint = "make the command pass in a copy of the project, from the folder of naysay.toml"
	if ended.Code == notFound || ended.Code == notExecutable {
		outcome.Hint = ended.State + " is a shell's way to say that a program is missing or cannot be run; install it, with the project's dependencies, or correct its path"
	}
	return outcome, nil
}

// A shell's exit statuses.
const notExecutable, notFound = 126, 127
