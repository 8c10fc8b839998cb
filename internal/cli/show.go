package cli

import (
	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/usage"
)

func (in *invocation) show() *cobra.Command {
	var noRun bool
	command := &cobra.Command{
		Use:   "show ID [PATTERN...] [-- TEST ARGS]",
		Short: "Show one mutant as a diff, and run it alone",
		Long: `Show prints one mutant as a diff, runs it alone, and prints its verdict and the
tests' output. The first few characters of the id will do. It exits 0 if the
mutant is caught, and 1 if it is not. A shell script or an SQL file that the
config does not include needs a pattern that names it, as for sweep.

With --no-run it prints only the diff, and exits 0.`,
		Example: `  naysay show 1d7fe0bc
  naysay show 1d7fe0bc --no-run
  naysay show 7f3a9c1e ci/gate.sh`,
		RunE: func(command *cobra.Command, args []string) error {
			if args = in.takeArgs(command, args); len(args) == 0 {
				return usage.Errorf("show takes one id, not %d", len(args)).WithHint("`naysay list` gives the ids")
			}
			in.request.Patterns = args[1:]
			progress := in.startProgress()
			shown, err := app.Show(command.Context(), in.request, args[0], map[bool]app.Running{false: app.RunAny, true: app.RunNone}[noRun])
			progress.Stop()
			if err == nil {
				in.finish(shown, shown.Invalid, shown.Valid && (noRun || shown.Mutants[0].Status.For()), func() {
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
	command.Flags().BoolVar(&noRun, "no-run", false, "print the diff at once, and run no test")
	return command
}
