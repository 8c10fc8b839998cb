package cli

import (
	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/starter"
	"github.com/naysay/naysay/internal/usage"
)

func (in *invocation) init() *cobra.Command {
	var o starter.InitOptions
	command := &cobra.Command{
		Use:   "init",
		Short: "Write a config for this project, and on request a CI workflow",
		Long: `Init looks at the project, and writes a short naysay.toml at its root. It
replaces no config or workflow unless you say --force.

With --ci it also writes .github/workflows/naysay.yml, which gates pull requests.
It sweeps once and records today's gaps in naysay.lock, so that the gate fails
only on new ones. A config or a record that exists is kept, even with --force.

--skip is recorded in the config or, if that is kept, in the workflow.`,
		Example: `  naysay init
  naysay init --ci
  naysay init --ci=github --shards 4 --force`,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case len(args) > 0:
				return usage.Errorf("init takes no arguments").WithHint("name a folder with -C DIR, and a service as --ci=github")
			case o.Shards > 0 && !o.CI:
				return usage.Errorf("--shards is for the workflow").WithHint("add --ci")
			case o.NoPin && !o.CI:
				return usage.Errorf("--no-pin is for the workflow").WithHint("add --ci; without that, init pins nothing")
			}
			progress := in.startProgress()
			result, err := starter.Init(command.Context(), in.request, o)
			progress.Stop()
			if in.outcome = "set-up"; err == nil {
				if ratchet := result.Ratchet; result.Valid && ratchet != nil && ratchet.Invalid != nil {
					in.err.Warn("init could not pin or check today's gaps")
					in.err.Invalid("score", ratchet.Invalid)
				}
				in.finishWithText(result, result.Invalid, result.Text())
			}
			return err
		},
	}
	flags := command.Flags()
	flags.Func("ci", "also write a workflow for this `SERVICE`", func(service string) error {
		if o.CI = true; service != "github" {
			return usage.Errorf("want github").WithHint("for any other service, run `naysay sweep --diff origin/main` in a full clone")
		}
		return nil
	})
	flags.Lookup("ci").NoOptDefVal = "github"
	flags.Func("shards", "split the workflow's sweep into `N` jobs", upTo(starter.MaxShards, &o.Shards))
	in.skipFlag(command)
	flags.BoolVar(&o.NoPin, "no-pin", false, "with --ci, run no test and record no gap")
	flags.BoolVar(&o.Force, "force", false, "replace the config or, with --ci, the workflow")
	return command
}
