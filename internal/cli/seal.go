package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
)

func (in *invocation) seal() *cobra.Command {
	var strict bool
	command := &cobra.Command{
		Use:         "seal DIR",
		Annotations: map[string]string{readsFolders: "yes"},
		Short:       "Pin a bundle's evidence, and verify it",
		Long: `Seal lists every file of a folder in its vac.json, with its SHA-256, and then
verifies the bundle. It changes nothing else in the manifest.

If there is no manifest it drafts one, with TODO( wherever you must fill something in.
A draft does not verify: answer each, and seal again.`,
		Example: `  naysay seal results
  naysay seal receipt --key gate_key`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" {
				return errors.New("seal takes one folder")
			}
			return in.finishBundle(app.Seal(command.Context(), in.request, args[0], strict))
		},
	}
	command.Flags().BoolVar(&strict, "strict", false, "also refuse whatever is unbound")
	command.Flags().Func("key", "sign a receipt that verifies with the private SSH key in `FILE`", path(&in.request.Key))
	return command
}
