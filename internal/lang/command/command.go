// Package command makes suites for the detectors that have a command in the config. Such a detector is a
// test command that naysay cannot see into, or a verifier with inputs that it must accept or must refuse.
package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// Suite returns a detector's one suite.
func Suite(ctx context.Context, stage *lang.Stage, d config.Detector) (trial.Suite, error) {
	b := base{stage, d}
	if d.Build != "" {
		if _, err := stage.Program(ctx, d, trial.Trial{}); err != nil {
			return nil, err
		}
	}
	if d.Kind == config.Tests {
		return tests{b}, nil
	}
	return newCorpus(b)
}

type base struct {
	stage  *lang.Stage
	config config.Detector
}

func (b base) Detector() string { return b.config.Name }
func (b base) Name() string     { return cmp.Or(b.config.Title, b.config.Name) }
func (b base) Reaches(int) bool { return true }

// begin starts a trial. It returns the command, and the folder of the mirror in which to run it.
func (b base) begin(ctx context.Context, tr trial.Trial) (run *lang.Run, command []string, dir string, err error) {
	program := ""
	if b.config.Build != "" {
		if program, err = b.stage.Program(ctx, b.config, tr); err != nil {
			return nil, nil, "", err
		}
	}
	for _, argument := range b.config.Command {
		command = append(command, strings.ReplaceAll(argument, "{bin}", program))
	}
	run, err = b.stage.Begin(tr, 0)
	return run, command, tr.InMirror(cmp.Or(b.config.Dir, b.stage.Config.Root)), err
}

// invalidf returns a reason why there is no score, prefixed with the detector's name and its place in the
// config.
func (b base) invalidf(reason mutant.Reason, format string, args ...any) *mutant.Invalid {
	// A fixture's name may hold a line break.
	what := strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", `\n`)
	return mutant.Invalidf(reason, "%s: the detector %q %s", b.config.Place, b.config.Name, what)
}

// startFailure handles a command that cannot start. With no mutant on, that is an error in the set-up. With
// one, the trial is red, as it would be in a shell, and why says what happened.
func (b base) startFailure(tr trial.Trial, err error) (why string, _ error) {
	start, ok := errors.AsType[*detector.StartError](err)
	switch {
	case !ok:
		return "", err
	case len(tr.Mutants) > 0:
		return start.Error(), nil
	}
	return "", b.invalidf(mutant.ToolFailed, "cannot run: %v", start).WithHint("%s", cmp.Or(start.Hint, "install it, or correct the command"))
}
