package python

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang"
)

func isPython(path string) bool { return filepath.Ext(path) == ".py" }

var pythonShebang = regexp.MustCompile(`^#!.*\bpython[\d.]*\b`)

// isScript reports whether a file without an extension is Python.
func isScript(path string) bool {
	return filepath.Ext(path) == "" && pythonShebang.Match(lang.Head(path))
}

// isTest reports whether a file, given from the root, is a test or supports them.
func isTest(file string) bool {
	return lang.IsTestPath(file) || path.Base(file) == "conftest.py" || strings.HasPrefix(file, "testing/")
}

// isCollected reports whether pytest or unittest would take a file for tests by its name.
func isCollected(file string) bool {
	base := path.Base(file)
	return isTest(file) && (strings.HasPrefix(base, "test") || strings.HasSuffix(base, "_test.py"))
}

// isTooling reports whether a file builds or documents the project, or is build output. file is relative to
// the root.
func isTooling(file string) bool {
	return slices.Contains([]string{"setup.py", "noxfile.py", "docs/conf.py", "doc/conf.py", "docs/source/conf.py", "doc/source/conf.py"}, file) ||
		strings.HasPrefix(file, "build/lib") || strings.HasPrefix(file, "build/bdist") || strings.HasPrefix(file, "mutants/")
}
