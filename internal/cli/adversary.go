package cli

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/review/adversary"
	"github.com/naysay/naysay/internal/review/edits"
)

func (in *invocation) adversary() *cobra.Command {
	var o edits.Options
	var yes bool
	command := &cobra.Command{
		Use:   "adversary [PATTERN...] [-- COMMAND...]",
		Short: "Have a model write the mutants that no operator would",
		Long: `Adversary sends a model your invariants and your source, but not the tests, and
asks for edits that break them. It refuses an edit that does not match exactly
once, changes nothing, touches a test, adds an import or does not build. It
shows the rest and asks, since a model wrote them. Those that ran are
added to naysay.toml, so later sweeps need no model.

` + modelHelp,
		Example: `  naysay adversary ./auth --invariant "only admins approve" -- python3 model.py
  naysay adversary --diff origin/main --provider openai --url http://localhost:11434/v1 --model qwen3`,
		RunE: func(command *cobra.Command, args []string) error {
			in.request.Patterns = takeModel(command, args, &o.Model)
			progress := in.startProgress()
			o.Confirm = func(edits []*adversary.Edit) []*adversary.Edit {
				if !yes {
					progress.Pause(func() { edits = in.confirm(command.Context(), edits) })
				}
				return edits
			}
			result, err := edits.Ask(command.Context(), in.request, o)
			if progress.Stop(); err == nil {
				in.outcome = "verdict"
				in.finish(result, result.Invalid, result.Passed(), func() { in.out.Adversary(result) })
			}
			return err
		},
	}
	modelFlags(command, &o.Model)
	in.trialFlags(command)
	flags := command.Flags()
	flags.Func("invariant", "also try to break this `TEXT`", func(text string) error {
		if o.Invariants = append(o.Invariants, strings.TrimSpace(text)); strings.TrimSpace(text) == "" {
			return errors.New("want a sentence")
		}
		return nil
	})
	flags.Func("diff", "show only the files that have changed since the merge base with `REF`", gitRef(&in.request.Diff))
	flags.BoolVarP(&yes, "yes", "y", false, "run the edits without showing them and asking")
	flags.BoolVar(&o.NoSave, "no-save", false, "leave naysay.toml as it is")
	return command
}

// confirm returns the edits that the user approves. Any answer that is not clear approves none.
func (in *invocation) confirm(ctx context.Context, edits []*adversary.Edit) (approved []*adversary.Edit) {
	in.err.Edits(edits)
	answer, _ := in.err.Dialogue(in.stdin).Ask(ctx, "A model wrote these, and they can read any file that you can. Run them? [y/N, or some numbers]")
	if strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes") {
		return edits
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(answer, ",", " ")) {
		n, _ := strconv.Atoi(word)
		if n < 1 || n > len(edits) {
			return nil
		}
		approved = append(approved, edits[n-1])
	}
	return slices.Compact(approved)
}
