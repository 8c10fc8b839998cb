package cli

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/naysay/naysay/internal/atomicfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/usage"
)

// check refuses at the start what would otherwise fail only after a long run.
func (in *invocation) check() error {
	if !isDir(in.request.Dir) {
		return usage.Errorf("-C: %s is not a folder", in.request.Dir)
	}
	if in.jsonPath == "" || in.jsonPath == "-" {
		return nil
	}
	if !filepath.IsAbs(in.jsonPath) {
		in.jsonPath = filepath.Join(in.request.Dir, in.jsonPath)
	}
	if in.request.Output, _ = filepath.Abs(in.jsonPath); isDir(in.jsonPath) {
		return usage.Errorf("--json: %s is a folder", in.jsonPath)
	}
	if dir := filepath.Dir(in.jsonPath); !isDir(dir) {
		return usage.Errorf("--json: the folder %s does not exist", dir)
	}
	return nil
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// finish writes a result as JSON and as text, and sets the exit code.
func (in *invocation) finish(result any, problem *mutant.Invalid, passed bool, text func()) {
	// The file comes first: a closed pipe would end the process.
	err := in.writeJSON(result)
	if in.jsonPath != "-" {
		text()
	}
	switch {
	case problem != nil:
		in.err.Invalid(cmp.Or(in.outcome, "score"), problem)
		in.code = invalid
	case !passed:
		in.code = fails
	default:
		in.code = holds
	}
	for _, err := range []error{err, in.out.Err()} {
		if err != nil {
			in.err.Problem("the result was not written: "+err.Error(), "")
			in.code = invalid
		}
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
	if in.jsonPath == "-" {
		_, err = in.stdout.Write(data)
		return err
	}
	return atomicfile.Write(in.jsonPath, data)
}
