//go:build linux || darwin

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

// ratio returns arguments that measure a stand-in for naysay, which logs the source it is given.
func (f fixture) ratio(exitCode int) []string {
	f.write("tiny/tiny_test.go", "package tiny\n\nimport \"testing\"\n\nfunc Test(*testing.T) {}\n")
	script := fmt.Sprintf("#!/bin/sh\ncp %q \"$4\"\ntail -n 1 tiny.go >>%q\nexit %d\n",
		f.result("sweep", edit("a", "1 < 2", "false", "survived")), filepath.Join(f.root, "swept"), exitCode)
	return []string{"ratio", "-rounds", "1", "-naysay", f.write("naysay", script)}
}

func TestRatioSweepsFreshEdits(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.expect(append(f.ratio(1), "-max", "1e-12"), 1, "sweep, unchanged", "edit, sweep: more than 1e-12")
	log, err := os.ReadFile(filepath.Join(f.root, "swept"))
	if err != nil {
		t.Fatal(err)
	}
	seen := strings.Split(strings.TrimSpace(string(log)), "\n")
	if len(seen) != 4 || seen[1] == seen[2] || seen[2] != seen[3] {
		t.Errorf("want a new edit in each round, swept twice; got %q", seen)
	}
}

func TestRatioRefusesAnInvalidSweep(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.expect(f.ratio(3), 3, "naysay sweep: exit status 3")
}
