package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/fix"
	"github.com/naysay/naysay/internal/usage"
)

func (in *invocation) fix() *cobra.Command {
	options := fix.Options{Calls: 20, Budget: 30 * time.Minute}
	command := &cobra.Command{
		Use:   "fix [PATTERN|ID...] [-- AGENT COMMAND...]",
		Short: "Write the missing tests, and prove them",
		Long: `Fix sweeps, and writes tests for the gaps. In Go and Python it searches for an
input that shows each gap, starting from the calls that your tests make. That
needs no model. With a command after --, the gaps that remain go to that coding
agent, in any language. It works in a copy, with a brief on its standard input.

A test is kept only if it passes every time, fails without the check, and
weakens no other test. The patch goes to standard output, and into the project
only with --write. Fix exits 0 if no gap stays open, and 1 if some do.`,
		Example: `  naysay fix
  naysay fix ./auth/... --write
  naysay fix 1d7fe0bc
  naysay fix --write -- claude -p --permission-mode acceptEdits`,
		RunE: func(command *cobra.Command, args []string) error {
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				if args, options.Agent = args[:dash], args[dash:]; len(options.Agent) == 0 {
					return usage.Errorf("no command follows --").WithHint("name a coding agent, or leave the -- out")
				}
			}
			if options.NoSearch && options.Agent == nil {
				return usage.Errorf("with --no-search and no agent, nothing would write a test").WithHint("name a coding agent after --")
			}
			in.request.Patterns, in.outcome = args, "result"
			progress := in.startProgress()
			result, err := app.Fix(command.Context(), in.request, options)
			progress.Stop()
			if err == nil {
				in.finish(result, result.Invalid, len(result.Open) == 0, func() {
					in.out.Patch(result.Patch)
					in.err.Fix(result, in.allChecks, options.Agent != nil)
				})
			}
			return err
		},
	}
	in.scopeFlags(command)
	in.trialFlags(command)
	flags := command.Flags()
	flags.BoolVar(&options.Write, "write", false, "add the tests to the project")
	flags.BoolVar(&options.NoSearch, "no-search", false, "leave every gap to the agent")
	flags.Func("budget", "let the agent work for `D` in all (default 30m)", duration(&options.Budget))
	flags.Func("calls", "start the agent at most `N` times (default 20)", positive(&options.Calls))
	flags.BoolVar(&in.request.NoCache, "no-cache", false, "neither use nor store cached verdicts")
	flags.BoolVar(&in.allChecks, "all", false, "print every gap, and not only the ten worst")
	return command
}
