package cli

import (
	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/usage"
)

func (in *invocation) show() *cobra.Command {
	command := &cobra.Command{
		Use:   "show ID [PATTERN...] [-- TEST ARGS]",
		Short: "Show one mutant as a diff, and run it alone",
		Long: `Show prints one mutant as a diff, runs it alone, and prints its verdict and the
tests' output. The first few characters of the id will do. It exits 0 if the
mutant is caught, and 1 if it is not. A shell script or an SQL file that the
config does not include needs a pattern that names it, as for sweep.`,
		Example: `  naysay show 1d7fe0bc
  naysay show 7f3a9c1e ci/gate.sh`,
		RunE: func(command *cobra.Command, args []string) error {
			if args = in.takeArgs(command, args); len(args) == 0 {
				return usage.Errorf("show takes one id, not %d", len(args)).WithHint("`naysay list` gives the ids")
			}
			in.request.Patterns = args[1:]
			progress := in.startProgress()
			shown, err := app.Show(command.Context(), in.request, args[0], true)
			progress.Stop()
			if err == nil {
				in.finish(shown, shown.Invalid, shown.Valid && shown.Mutants[0].Status.For(), func() {
					if shown.Source != nil {
						in.out.Show(shown.Mutants[0], shown.Source, shown.Output)
					}
					in.out.Sandbox(shown.Sandbox)
				})
			}
			return err
		},
	}
	in.trialFlags(command)
	return command
}
