package cache

import (
	"path/filepath"
	"testing"
)

func TestIsResult(t *testing.T) {
	dir := t.TempDir()
	shell(t, dir, `echo '{"format": "naysay.sweep/1"}' >result; ln -s result link; echo {} >other`)
	for name, want := range map[string]bool{"result": true, "link": false, "other": false, "absent": false} {
		if got := IsResult(filepath.Join(dir, name)); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}

}
