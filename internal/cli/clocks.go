package cli

import (
	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
)

func (in *invocation) clocks() *cobra.Command {
	command := &cobra.Command{
		Use:   "clocks [PATTERN...] [-- TEST ARGS]",
		Short: "Find the tests that will go red as time passes",
		Long: `Clocks lists where the code reads the wall clock with no way to inject one, and
runs the unmutated tests with the clock a day, a year and ten years ahead. Code,
tests and dependencies all see the same clock. It exits 1 if a test goes red.`,
		Example: `  naysay clocks
  naysay clocks ./auth/... --json clocks.json`,
		RunE: func(command *cobra.Command, args []string) error {
			in.request.Patterns = in.takeArgs(command, args)
			progress := in.startProgress()
			result, err := app.Clocks(command.Context(), in.request)
			progress.Stop()
			if err == nil {
				in.finish(result, result.Invalid, result.Passed, func() { in.out.Clocks(result) })
			}
			return err
		},
	}
	in.trialFlags(command)
	command.Flag("max-memory").Usage = "stop a test run that takes more than `SIZE`, such as 4GiB"
	return command
}
