package golang

import (
	"bufio"
	"os"
	"strings"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/workspace"
)

// noteOpened takes the files that a run's tests read from the log of -test.testlogfile, and deletes that.
func (t *suite) noteOpened(log string, in workspace.Workspace) {
	file, err := os.Open(log)
	if err != nil {
		return
	}
	defer os.Remove(log)
	defer file.Close()
	dir := t.pkg.Dir
	for lines := bufio.NewScanner(file); lines.Scan(); {
		switch action, name, _ := strings.Cut(lines.Text(), " "); action {
		case "chdir":
			dir = in.Original(lang.Absolute(dir, name))
		case "open", "stat":
			t.opened.Store(in.Original(lang.Absolute(dir, name)), true)
		}
	}
}

// hasOpened reports whether the baseline read a file.
func (t *suite) hasOpened(path string) bool {
	_, opened := t.opened.Load(path)
	return opened
}
