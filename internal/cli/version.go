package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/version"
)

func (in *invocation) version() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Say which build of naysay this is",
		Example: `  naysay version
  naysay version --json -`,
		Args: cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			build := version.Running()
			in.finishWithText(build, nil, build.String()+"\n")
		},
	}
}

// finishWithText is finish for a command that has no gate and has already formatted its text.
func (in *invocation) finishWithText(result any, problem *mutant.Invalid, text string) {
	var err error
	in.finish(result, problem, true, func() { _, err = io.WriteString(in.stdout, text) })
	in.noteUnwritten(err)
}
