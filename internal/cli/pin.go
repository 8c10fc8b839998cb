package cli

import (
	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
)

func (in *invocation) pin() *cobra.Command {
	var uncaught bool
	command := &cobra.Command{
		Use:   "pin [PATTERN...] [-- TEST ARGS]",
		Short: "Record the sites in naysay.lock, so that removing one is noticed",
		Long: `Pin writes every site to naysay.lock; commit it. From then on a pinned check that
is gone, or a new exclusion, stops the sweep. Deleting an untested check would
otherwise raise the score.`,
		Example: `  naysay pin
  naysay pin --ops all --uncaught`,
		RunE: func(command *cobra.Command, args []string) error {
			in.request.Patterns = in.takeArgs(command, args)
			progress := in.startProgress()
			result, lock, err := app.Pin(command.Context(), in.request, uncaught)
			progress.Stop()
			if err == nil {
				in.finish(result, result.Invalid, true, func() {
					if result.Valid {
						in.out.Total(lock+" now pins", result)
					}
				})
			}
			return err
		},
	}
	in.scopeFlags(command)
	in.trialFlags(command)
	in.methodFlags(command)
	command.Flags().BoolVar(&uncaught, "uncaught", false, "sweep first, and record the uncaught mutants for --ratchet")
	return command
}
