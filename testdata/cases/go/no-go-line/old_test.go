package old

import (
	"os"
	"path/filepath"
	"testing"
)

func TestParse(t *testing.T) {
	if name := filepath.Base(os.Args[0]); name != "old.test" {
		t.Fatalf("the binary is %s", name)
	}
	for _, s := range []string{"", "x"} {
		if _, err := Parse(s); err == nil {
			t.Errorf("accepted %q", s)
		}
	}
}
