package finder

import (
	"fmt"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestAGlobNamesOnlyWhatIsThere(t *testing.T) {
	dir := testtree.Write(t, map[string]string{"a/test/x.js": "", "b/lib/x.js": ""})
	if got, plain := Commands("lint && node --test */test/", dir); !plain || fmt.Sprint(got) != "[[lint] [node --test a/test/]]" {
		t.Errorf("got %q, %v", got, plain)
	}
}
