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
		Long: `Init looks at the project, runs no test, and writes a short naysay.toml at its
root. It replaces no file unless you say --force.

With --ci it also writes .github/workflows/naysay.yml, which gates pull requests.
A config that exists is then kept, even with --force.`,
		Example: `  naysay init
  naysay init --ci
  naysay init --ci=github --shards 4 --force`,
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case len(args) > 0:
				return usage.Errorf("init takes no arguments").WithHint("name a folder with -C DIR, and a service as --ci=github")
			case o.Shards > 0 && !o.CI:
				return usage.Errorf("--shards is for the workflow").WithHint("add --ci")
			}
			result, err := starter.Init(command.Context(), in.request, o)
			if in.outcome = "set-up"; err == nil {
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
	flags.BoolVar(&o.Force, "force", false, "replace the config or, with --ci, the workflow")
	return command
}
