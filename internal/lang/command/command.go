// Package command makes suites of the detectors that the config gives a
// command: tests that naysay does not know, liveness controls and tamper corpora.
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

// begin readies a trial, and returns its command. That runs in the mirror of the config's folder.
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

// invalidf is a reason for no score that names the detector and its place.
func (b base) invalidf(reason mutant.Reason, format string, args ...any) *mutant.Invalid {
	// A fixture's name may hold a line break.
	what := strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", `\n`)
	return mutant.Invalidf(reason, "%s: the detector %q %s", b.config.Place, b.config.Name, what)
}

// unstarted deals with a command that cannot start. With no mutant that is the
// instrument's failure. With one it is red, as a shell would have it.
func (b base) unstarted(tr trial.Trial, err error) (why string, _ error) {
	start, ok := errors.AsType[*detector.StartError](err)
	switch {
	case !ok:
		return "", err
	case len(tr.Mutants) > 0:
		return start.Error(), nil
	}
	return "", b.invalidf(mutant.ToolFailed, "cannot run: %v", start).WithHint("%s", cmp.Or(start.Hint, "install it, or correct the command"))
}
