//go:build jwt

package commands

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/naysay/naysay/internal/checks/e2e"
	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/cli"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
)

func copyOfJWT(t *testing.T) string {
	download := exec.Command("go", "mod", "download", "-json", "github.com/golang-jwt/jwt/v5@v5.3.1")
	download.Dir = t.TempDir()
	said, err := download.Output()
	var module struct{ Dir string }
	if err != nil || json.Unmarshal(said, &module) != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return e2e.CopyOf(t, module.Dir)
}

// equalsOneRun compares every part of the result that must be reproducible.
func equalsOneRun(t *testing.T, dir, mergedPath string) {
	t.Helper()
	var merged mutant.Result
	if text, err := os.ReadFile(mergedPath); err != nil || json.Unmarshal(text, &merged) != nil {
		t.Fatalf("%v: %s", err, text)
	}
	repeatable := func(r mutant.Result) string {
		r.Timing = mutant.Timing{}
		for _, m := range r.Mutants {
			m.Witness = nil
		}
		text, _ := report.JSON(r)
		return string(text)
	}
	one, _ := e2e.Sweep(t, dir)
	if diff := udiff.Unified("one run", "merged", repeatable(*one), repeatable(merged)); diff != "" || merged.Score.Scored < 150 || len(merged.Timing.Shards) != 3 {
		t.Errorf("%+v\n%s", merged.Score, diff)
	}
}

func TestThreeShardsOfJWTEqualOneRun(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	out := t.TempDir()
	merge := []string{"merge", "--json", filepath.Join(out, "merged.json")}
	for i := 1; i <= 3; i++ {
		// Each has a checkout of its own, as on three machines.
		merge = append(merge, filepath.Join(out, fmt.Sprint(i, ".json")))
		cli.Main([]string{"sweep", "-C", copyOfJWT(t), "--shard", fmt.Sprint(i, "/3"), "--json", merge[len(merge)-1]}, io.Discard, t.Output())
	}
	if code := cli.Main(merge, io.Discard, t.Output()); code != 1 {
		t.Fatalf("exit %d", code)
	}
	equalsOneRun(t, copyOfJWT(t), merge[2])
}
