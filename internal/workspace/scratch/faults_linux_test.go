package scratch

import (
	"os"
	"strings"
	"testing"
)

// Linux still finds the parent of a folder that has been removed.
func TestNewDirFromAFolderThatIsGone(t *testing.T) {
	gone := t.TempDir()
	t.Chdir(gone)
	t.Setenv("TMPDIR", "..")
	must(t, os.Remove(gone))
	if got, err := NewDir(); err == nil || !strings.Contains(err.Error(), "getwd") {
		t.Errorf("got %q, %v", got, err)
	}
}
