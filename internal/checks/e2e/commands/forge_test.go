package commands

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/cli"
	"github.com/naysay/naysay/internal/forge"
)

func forged(t *testing.T, dir string, args ...string) *forge.Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	code, r := cli.Main(append([]string{"forge", "-C", dir, "--out", t.TempDir(), "--json", "-"}, args...), &stdout, &stderr), &forge.Result{}
	if err := json.Unmarshal(stdout.Bytes(), r); err != nil || !r.Valid || (code == 0) != r.Passed {
		t.Fatalf("exit %d: %v\n%s", code, err, &stderr)
	}
	return r
}

func TestForgeFindsTheFivePublishedForgeries(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	// Without the site module, Python starts in a third of the time.
	python := []string{"bundle", "--", filepath.Join(os.Getenv("VIRTUAL_ENV"), "bin", "python"), "-S"}
	r := forged(t, "../../../../examples/forge", append(python, "weak.py", "{}")...)
	var found []string
	for _, f := range r.Forgeries {
		var edits []string
		for _, e := range f.Edits {
			edits = append(edits, strings.TrimSuffix(e.File+"#"+e.Pointer, "#")+": "+e.What)
		}
		found = append(found, strings.Join(edits, "\n    "))
	}
	page, _ := os.ReadFile("../../../../examples/forge/README.md")
	for _, want := range []string{
		"cases.json: it is null\n    manifest.json#/summary/risk: 0.5 becomes 0.75",
		`manifest.json#/summary/risk: 0.5 becomes "0.75"`,
		"manifest.json#/checks/0: it is taken out\n    manifest.json#/summary/risk: 0.5 becomes 0.75",
		`cases.json#/cases/1/severity: "high" becomes "High"` + "\n    " + `cases.json#/cases/2/severity: "low" becomes "Low"` + "\n    manifest.json#/summary/risk: 0.5 becomes 0.0",
		"cases.json#/suite: it is taken out\n    " + `manifest.json#/suite: "s-2026.1" becomes "s-2026.2"`,
	} {
		if !slices.Contains(found, want) || !bytes.Contains(page, []byte(want)) {
			t.Errorf("not found, or not on the page:\n%s\namong:\n%s", want, strings.Join(found, "\n"))
		}
	}
	if r = forged(t, "../../../../examples/forge", append(python, "mended.py", "{}")...); !r.Passed || len(r.Forgeries)+len(r.Crashes) > 0 {
		t.Errorf("mended: %+v %+v", r.Forgeries, r.Crashes)
	}
}

func TestForgeCrossesTwoUsersRequests(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	const example, crossing = "../../../../examples/invoices", "ann.json#/invoice: 1041 becomes 2077, as in bob.json"
	python := filepath.Join(os.Getenv("VIRTUAL_ENV"), "bin", "python")
	against := func(flags ...string) *forge.Result {
		dir := t.TempDir()
		server := exec.CommandContext(t.Context(), python, append([]string{example + "/server.py", "0"}, flags...)...)
		printed, _ := server.StdoutPipe()
		if err := errors.Join(os.CopyFS(dir, os.DirFS(example)), server.Start()); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = server.Wait() })
		var port string
		_, err := fmt.Fscan(printed, &port)
		config, _ := os.ReadFile(filepath.Join(dir, "naysay.toml"))
		if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "naysay.toml"), bytes.ReplaceAll(config, []byte("8471"), []byte(port)), 0o600)); err != nil {
			t.Fatal(err)
		}
		return forged(t, dir, "ann.json", "bob.json", "--", python, "-S", "request.py", port, "{}")
	}
	var found []string
	for _, f := range against().Forgeries {
		if found = append(found, f.Edits[0].File+"#"+f.Edits[0].Pointer+": "+f.Edits[0].What); f.Classes[0] != "cross" {
			t.Errorf("%+v", f)
		}
	}
	if page, _ := os.ReadFile(example + "/README.md"); len(found) != 4 || !slices.Contains(found, crossing) || !bytes.Contains(page, []byte(crossing)) {
		t.Errorf("not found, or not on the page: %s\namong %q", crossing, found)
	}
	if r := against("--check-owner"); !r.Passed || len(r.Crashes) > 0 {
		t.Errorf("mended: %+v %+v", r.Forgeries, r.Crashes)
	}
}
