package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/usage"
)

// addHelp adds cobra's help command, with an example. It also makes help fail for an unknown command,
// which cobra's does not.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	command, _, _ := root.Find([]string{"help"})
	command.Example = `  naysay help sweep
  naysay help review decide`
	command.Args = func(_ *cobra.Command, args []string) error {
		if _, _, err := root.Find(args); err != nil {
			var known []string
			for _, sub := range root.Commands() {
				known = append(known, sub.Name())
			}
			return usage.Errorf("there is no command %q", strings.Join(args, " ")).Suggest(args[0], known)
		}
		return nil
	}
}
