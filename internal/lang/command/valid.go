package command

import (
	"context"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// A command that refuses everything passes any corpus, and catches nothing.
// So a corpus counts only once its own command has been seen to say yes.

// findValid finds inputs that the command should accept: its detector's own valid key, or else the inputs
// of the detectors of kind "accepts".
func (c *corpus) findValid() (err error) {
	globs, others := c.config.Valid, []string(nil)
	for _, d := range c.stage.Config.Detectors {
		if d.Kind != config.Accepts || len(c.config.Valid) > 0 {
			continue
		}
		if others = append(others, d.Inputs...); slices.Equal(d.Command, c.config.Command) && d.Build == c.config.Build {
			globs = append(globs, d.Inputs...)
		}
	}
	if len(globs) == 0 {
		globs, c.anyWillDo = others, true
	}
	if len(globs) == 0 {
		return c.invalidf(mutant.ControlFailed, "has no valid input to show that its command does not refuse everything").
			WithHint(`give it valid = "GLOB", or add a detector of the kind "accepts"`)
	}
	c.valid, err = c.read(globs)
	return err
}

// checkAcceptsValid returns an error unless the command accepts the valid inputs.
func (i corpusRun) checkAcceptsValid(ctx context.Context) error {
	var failure error
	for _, f := range i.valid {
		answer, err := i.ask(ctx, f)
		switch {
		case err != nil:
			return err
		case answer.Verdict != detector.Accepted:
			verb := map[bool]string{true: "crashes on", false: "also refuses"}[answer.Verdict == detector.Crashed]
			failure = i.invalidf(mutant.ControlFailed, "%s the valid input %s, so its refusals prove nothing", verb, f.Path).
				WithHint("%s", i.withCRLFHint(f, "check the command's program, module and paths")).WithOutput(proc.Clip(strings.TrimSpace(answer.Output+"\n"+answer.Why), lang.WitnessKept))
			if !i.anyWillDo {
				return failure
			}
		case i.anyWillDo:
			return nil
		}
	}
	return failure
}
