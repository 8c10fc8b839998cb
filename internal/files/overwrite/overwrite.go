// Package overwrite decides whether an output, such as the file of --json, may replace what is at its
// path. A typo on the command line must not destroy a source file, so the answer is no unless the file is
// known to be expendable.
package overwrite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/usage"
)

// An Output is a file that a command is to write.
type Output struct {
	// Flag is the option that asked for the output, and Name is the file name as the user typed it.
	Flag, Name string
	// Path is absolute and free of links.
	Path string
	// Extensions are the usual ones for its format.
	Extensions []string
}

// Inputs are what a command reads. Paths are absolute and free of links.
type Inputs struct {
	// Dir is where the command runs.
	Dir string
	// Files are single inputs, which need not exist. Every file below one of Folders is an input too.
	Files, Folders []string
}

// Check returns a usage error unless the output is a new file, a device or a pipe, or replaces an
// expendable file that this command does not read. Expendable files are an earlier output of naysay's, an
// empty file with the format's extension, and, outside any project, a file that is empty or has that
// extension.
func Check(o Output, in Inputs) error {
	info, err := os.Stat(o.Path)
	if err == nil && !info.Mode().IsRegular() {
		return nil
	}
	same := func(path string) bool {
		other, _ := os.Stat(path)
		return path == o.Path || os.SameFile(info, other)
	}
	if slices.ContainsFunc(in.Files, same) || slices.ContainsFunc(in.Folders, func(dir string) bool { return err == nil && fspath.Within(dir, o.Path) }) {
		return usage.Errorf("%s would replace %s, which this run reads or writes", o.Flag, o.Name).WithHint("name another file")
	}
	if err != nil {
		return nil
	}
	empty, named := info.Size() == 0, slices.Contains(o.Extensions, strings.ToLower(filepath.Ext(o.Path)))
	elsewhere := !fspath.Within(in.Dir, o.Path) && !config.InProject(filepath.Dir(o.Path))
	summary := same(os.Getenv("GITHUB_STEP_SUMMARY")) // a file that GitHub makes for one step to write
	if IsOutput(o.Path) || summary || empty && named || elsewhere && (empty || named) {
		return nil
	}
	return usage.Errorf("%s would replace %s, which is not a result or report that naysay wrote", o.Flag, o.Name).
		WithHint("name another file, or delete that one first")
}
