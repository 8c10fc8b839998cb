package fspath

import (
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestAPathIsSpelledAsOnTheDisk(t *testing.T) {
	top := testtree.Write(t, map[string]string{"Code/App/a": ""})
	for _, typed := range []string{"/code/app", "/Code/App", "/CODE/App"} {
		if got := spelled(top + typed); got != top+"/Code/App" {
			t.Errorf("%s: got %s", typed, got)
		}
	}
}

func TestWithin(t *testing.T) {
	for pair, want := range map[[2]string]bool{{"/a", "/a"}: true, {"/a", "/a/b"}: true, {"/", "/a"}: true, {"/a", "/ab"}: false, {"/a/b", "/a"}: false} {
		if got := Within(pair[0], pair[1]); got != want {
			t.Errorf("Within(%q) = %v", pair, got)
		}
	}
}
