//go:build linux || darwin

package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestOnlyAPassIsTimed(t *testing.T) {
	testtree.Long(t)
	naysay := filepath.Join(t.TempDir(), "naysay")
	if out, err := exec.Command("go", "build", "-o", naysay, "../../cmd/naysay").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var table strings.Builder
	if err := run(&table, naysay, "0.01", 1); err != nil || strings.Count(table.String(), "\n") != 1+2*len(shapes) {
		t.Errorf("%v\n%s", err, &table)
	}
	for want, err := range map[string]error{"did not pass": run(&table, "true", "0.01", 1), "is not a size": run(&table, naysay, "0", 1)} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
