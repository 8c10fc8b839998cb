package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/files/overwrite"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/usage"
)

// A wantedReport is a report that the user asked for. A path of "-" means standard output.
type wantedReport struct {
	report.Format
	path string
}

// joinsText reports whether the report goes to standard output along with the normal text, as GitHub
// annotations must.
func (w wantedReport) joinsText() bool { return w.path == "-" && w.Name == "github" }

func (w wantedReport) replacesText() bool { return w.path == "-" && !w.joinsText() }

func (in *invocation) reportFlag(command *cobra.Command, sweeps bool) {
	help := "also write a page, as `html=FILE`"
	if sweeps {
		help = "also write a report, as `FORMAT=FILE`: html, sarif, stryker, junit, markdown or github"
	}
	command.Flags().Func("report", help, func(text string) error {
		name, path, _ := strings.Cut(text, "=")
		format, err := report.FormatNamed(name)
		switch {
		case err != nil:
			return err
		case path == "":
			return fmt.Errorf("want %s=FILE, or %[1]s=- for standard output", name)
		case !sweeps && !format.AnyResult:
			return errors.New("that format is only for sweeps; want html=FILE")
		}
		in.reports = append(in.reports, wantedReport{format, path})
		return nil
	})
}

// readsFolders is the annotation of a command that reads every file in the folders that its arguments name.
const readsFolders = "reads folders"

// check validates the folder and the output paths before a command starts, so that a mistake does not
// surface only after a long run.
func (in *invocation) check(command *cobra.Command, args []string) (err error) {
	if !isDir(in.request.Dir) {
		return usage.Errorf("-C: %s is not a folder", in.request.Dir).WithHint("name the project's folder")
	}
	in.inputs.Dir = in.request.Resolve(".")
	redact.Around(in.inputs.Dir)
	for i, arg := range args {
		// An argument for a verifier or a test runner may name a file too, as in --policy=p.json.
		_, value, _ := strings.Cut(arg, "=")
		in.inputs.Files = append(in.inputs.Files, in.request.Resolve(arg), in.request.Resolve(value))
		if dash := command.ArgsLenAtDash(); command.Annotations[readsFolders] != "" && (dash < 0 || i < dash) {
			in.inputs.Folders = append(in.inputs.Folders, in.request.Resolve(arg))
		}
	}
	for _, name := range receipt.Files {
		if in.request.Receipt != "" {
			in.inputs.Files = append(in.inputs.Files, in.request.Resolve(filepath.Join(in.request.Receipt, name)))
		}
	}
	if in.jsonPath != "" && in.jsonPath != "-" {
		if in.request.Output, err = in.checkOutput("--json", &in.jsonPath, ".json"); err != nil {
			return err
		}
	}
	return in.checkReports("--report")
}

func (in *invocation) checkReports(flag string) error {
	taken := []string{cmp.Or(in.request.Output, in.jsonPath)}
	for i := range in.reports {
		path, err := "-", error(nil)
		if in.reports[i].path != "-" {
			path, err = in.checkOutput(flag, &in.reports[i].path, in.reports[i].Extensions...)
			in.request.Reports = append(in.request.Reports, path)
		}
		if err != nil {
			return err
		}
		if slices.Contains(taken, path) {
			return usage.Errorf("%s: two outputs would go to %s", flag, in.reports[i].path).WithHint("give each a file of its own")
		}
		taken = append(taken, path)
	}
	return nil
}

// checkOutput checks that an output may be written. It rewrites *path to start at the -C folder, and
// returns the absolute path.
func (in *invocation) checkOutput(flag string, path *string, extensions ...string) (string, error) {
	name := *path
	if !filepath.IsAbs(*path) {
		*path = filepath.Join(in.request.Dir, *path)
	}
	if isDir(*path) {
		return "", usage.Errorf("%s: %s is a folder", flag, *path).WithHint("name a file")
	}
	if dir := filepath.Dir(*path); !isDir(dir) {
		return "", usage.Errorf("%s: the folder %s does not exist", flag, dir).WithHint("make it first")
	}
	whole, err := filepath.Abs(*path)
	// /dev/stdout and the like are always allowed: the user's shell chose where they lead.
	if err != nil || strings.HasPrefix(whole, "/dev/std") || strings.HasPrefix(whole, "/dev/fd/") {
		return whole, err
	}
	whole = in.request.Resolve(whole)
	return whole, overwrite.Check(overwrite.Output{Flag: flag, Name: name, Path: whole, Extensions: extensions}, in.inputs)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// finish writes a result as JSON, as reports and as text, and sets the exit code.
func (in *invocation) finish(result any, problem *mutant.Invalid, passed bool, text func()) {
	redact.Fields(result)
	redact.Fields(problem)
	// Write the files before the text: if standard output is a closed pipe, writing to it kills the
	// process.
	err := in.writeJSON(result)
	if len(in.reports) > 0 {
		app.Complete(context.Background(), in.request, in.document)
		err = errors.Join(err, in.writeReports(in.document))
	}
	if in.jsonPath != "-" && !slices.ContainsFunc(in.reports, wantedReport.replacesText) {
		text()
	}
	switch {
	case problem != nil:
		in.err.Invalid(cmp.Or(in.outcome, "score"), problem)
		in.code = exitInvalid
	case !passed:
		in.code = exitFailed
	default:
		in.code = exitPassed
	}
	in.noteUnwritten(errors.Join(err, in.out.Err()))
}

func (in *invocation) noteUnwritten(err error) {
	if err != nil {
		in.err.Problem("the result was not written: "+err.Error(), "check the path, its permissions and the free space")
		in.code = exitInvalid
	}
}

func (in *invocation) writeJSON(result any) error {
	if in.jsonPath == "" {
		return nil
	}
	data, err := report.JSON(result)
	if err != nil {
		return err
	}
	return in.write(in.jsonPath, data)
}

func (in *invocation) writeReports(d *report.Document) (failures error) {
	if missing := d.Unshown(); len(missing) > 0 {
		// Even a report that shows no source needs it, to work out paths within the repository and
		// columns.
		harm := "may have wrong paths and columns for"
		if slices.ContainsFunc(in.reports, func(w wantedReport) bool { return w.ShowsSource }) {
			harm = "lacks the text of"
		}
		in.err.Warn(fmt.Sprintf("the report %s %s (%d in all), which is not here as it was measured; -C names the folder", harm, missing[0], len(missing)))
	}
	for _, wanted := range in.reports {
		data, err := wanted.Write(d)
		if err == nil {
			err = in.write(wanted.path, data)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func (in *invocation) write(path string, data []byte) error {
	if path == "-" {
		_, err := in.stdout.Write(data)
		return err
	}
	return atomicfile.Write(path, data)
}
