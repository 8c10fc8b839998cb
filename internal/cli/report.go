package cli

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/usage"
)

func (in *invocation) report() *cobra.Command {
	wanted := wantedReport{path: "-"}
	command := &cobra.Command{
		Use:   "report RESULT.json --format FORMAT [-o FILE]",
		Short: "Write a stored result as a page, or for another tool",
		Long: `Report reads what --json wrote, and writes one of these:

  html      one page that works offline; also for forge and prove
  sarif     the uncaught mutants, for code scanning
  stryker   JSON for Stryker's viewer and dashboard
  junit     one test case for each mutant
  markdown  a comment for a pull request
  github    annotations, for the log of GitHub Actions

Run it where the sweep ran, so that it finds the source. It exits 0 once it has
written, whatever the result says.`,
		Example: `  naysay report result.json -o report.html
  naysay report result.json --format markdown`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "" || in.jsonPath != "" {
				return errors.New("report takes one result, and no --json")
			}
			if wanted.Name == "" {
				i := slices.IndexFunc(report.Formats, func(f report.Format) bool {
					return f.ToldByExtension && strings.EqualFold(f.Extensions[0], filepath.Ext(wanted.path))
				})
				if i < 0 {
					return errors.New("report needs --format, or an -o that ends in .html, .sarif, .xml or .md")
				}
				wanted.Format = report.Formats[i]
			}
			in.reports = []wantedReport{wanted}
			if err := in.checkReports("-o"); err != nil {
				return err
			}
			document, err := app.ReadReport(command.Context(), in.request, args[0])
			if err != nil {
				return err
			}
			if document.Sweep == nil && !wanted.AnyResult {
				return usage.Errorf("%s is not the result of a sweep, and %s is only for those", args[0], wanted.Name).WithHint("use --format html")
			}
			in.noteUnwritten(in.writeReports(document))
			return nil
		},
	}
	command.Flags().FuncP("format", "f", "the `FORMAT` (default: by the extension of -o)", func(name string) (err error) {
		wanted.Format, err = report.FormatNamed(name)
		return err
	})
	command.Flags().FuncP("out", "o", "write to `FILE` (default: standard output)", path(&wanted.path))
	return command
}
