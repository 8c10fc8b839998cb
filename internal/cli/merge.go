package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
)

func (in *invocation) merge() *cobra.Command {
	command := &cobra.Command{
		Use:   "merge SHARD.json...",
		Short: "Join the shards of a sweep into one result",
		Long: `Merge gives the result of a single run, and judges its gate. There is no score if
a shard is missing, repeated or invalid, or is of another tree or config.

It needs the source only for a receipt, and for reports that show it.`,
		Example: `  naysay merge shard-*.json --json result.json --report html=report.html
  naysay merge shard-*.json --receipt receipt --key gate_key`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("merge takes the results of all shards")
			}
			if err := in.checkReceipt(); err != nil {
				return err
			}
			return in.finishSweep(app.Merge(command.Context(), in.request, args))
		},
	}
	in.allFlag(command)
	in.receiptFlags(command)
	in.reportFlag(command, true)
	return command
}
