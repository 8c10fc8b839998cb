package cli

import (
	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/lang/languages"
	"github.com/naysay/naysay/internal/mutant"
)

func (in *invocation) list() *cobra.Command {
	var operators bool
	command := &cobra.Command{
		Use:   "list [PATTERN...] [-- TEST ARGS]",
		Short: "List the mutants, and run nothing",
		Example: `  naysay list ./auth/... --ops all
  naysay list --operators`,
		RunE: func(command *cobra.Command, args []string) error {
			if operators {
				in.listOperators()
				return nil
			}
			in.request.Patterns = in.takeArgs(command, args)
			result, err := app.List(command.Context(), in.request)
			if err != nil {
				return err
			}
			in.finish(result, result.Invalid, true, func() { in.out.List(result) })
			if result.Valid {
				in.err.Total("found", result)
			}
			return nil
		},
	}
	in.scopeFlags(command)
	command.Flags().BoolVar(&operators, "operators", false, "describe the operators instead")
	return command
}

func (in *invocation) listOperators() {
	result := struct {
		Format    string            `json:"format"`
		Operators []mutant.Operator `json:"operators"`
	}{mutant.Format("operators"), languages.Operators()}
	in.finish(result, nil, true, func() { in.out.Operators(result.Operators) })
}
