package cli

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/evidence/registry"
)

func (in *invocation) registry() *cobra.Command {
	out := "."
	command := &cobra.Command{
		Use:   "registry build|check",
		Short: "List the bundles that verify, in a file and on a page",
		Example: `  naysay registry build bundles --out site
  naysay registry check --out site`,
		RunE: func(*cobra.Command, []string) error { return errors.New("registry takes build or check") },
		PersistentPreRunE: func(command *cobra.Command, sources []string) error {
			in.inputs.Files = []string{in.request.Resolve(filepath.Join(out, registry.FileName)), in.request.Resolve(filepath.Join(out, registry.PageName))}
			return in.check(command, sources)
		},
	}
	run := func(check bool) func(*cobra.Command, []string) error {
		return func(command *cobra.Command, sources []string) error {
			result, err := app.Registry(command.Context(), in.request, out, sources, check)
			if in.outcome = "verdict"; err == nil {
				in.finish(result, result.Invalid, result.OK, func() { in.out.Registry(result, check) })
			}
			return err
		}
	}
	command.PersistentFlags().FuncP("out", "o", "the `DIR` of registry.json and index.html (default .)", path(&out))
	command.AddCommand(&cobra.Command{
		Use:   "build [PATH...]",
		Short: "Write registry.json and index.html",
		Long: `Build verifies each bundle at or below the paths, and writes registry.json and a
static page of their claims, limitations and numbers. A bundle that is refused
is listed as pending, and the exit status is then 1.

With no path, it takes those of the last build, or else the current folder.`,
		Example: "  naysay registry build bundles --out site",
		RunE:    run(false),
	}, &cobra.Command{
		Use:     "check [PATH...]",
		Short:   "Fail if the registry is not what its bundles give",
		Long:    "Check builds the registry again, writes nothing, and fails on any difference.",
		Example: "  naysay registry check --out site",
		RunE:    run(true),
	})
	return command
}
