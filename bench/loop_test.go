//go:build linux || darwin

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

const (
	loopSource = "package tiny\n\nfunc Tested() bool {\n\treturn 1 < 2\n}\n"
	fromCache  = `"timing": {"cached": 1}`
)

func onReturn(status string) mutant {
	start := strings.Index(loopSource, "1 < 2")
	return mutant{File: "tiny.go", Start: start, End: start + 5, Original: "1 < 2", Replacement: "false", Status: status}
}

// loop returns arguments that measure a stand-in for naysay, with its answers
// to a second sweep and to a diff.
func (f fixture) loop(again, diff string) []string {
	f.write("tiny/tiny.go", loopSource)
	body := fmt.Sprintf(`case "$*" in *"--diff HEAD"*) git diff HEAD >>"$log"; go vet . && %s; exit;; esac
if mkdir "$NAYSAY_CACHE/seen"; then %s; else %s; fi`, diff, f.answer("", onReturn("caught")), again)
	return []string{"loop", "-rounds", "1", "-naysay", f.standIn("naysay", body)}
}

func TestLoopSweepsFreshLinesAndMissesItsBounds(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	args := f.loop(f.answer(fromCache, onReturn("caught")), f.answer("", onReturn("caught")))
	f.expect(append(args, "-max-again", "1e-12", "-max-diff", "2e-12"), 1,
		"unchanged, default: more than 1e-12", "unchanged, all: more than 1e-12", "one-line --diff, all: more than 2e-12")
	added := regexp.MustCompile(`(?m)^\+\t.*return 1 < 2$`).FindAllString(f.calls(), -1)
	if slices.Sort(added); len(slices.Compact(added)) != 4 || strings.Contains(f.calls(), "--no-cache") {
		t.Errorf("want a new edit for each diff, and the cache on; got\n%s", f.calls())
	}
}

func TestLoopChecksWhatItTimes(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	again, diff := f.answer(fromCache, onReturn("caught")), f.answer("", onReturn("caught"))
	f.expect(f.loop(f.answer(fromCache+`, "gate": {}`, onReturn("survived")), diff), 1, "differs from the cold one in gate, mutants")
	f.expect(f.loop(diff, diff), 1, "no verdict came from the cache")
	f.expect(f.loop(again, f.answer("")), 3, "one-line --diff, default:", "no mutants")
	f.expect(f.loop(again, f.answer("", onReturn("unfired"))), 3, "one-line --diff, default: naysay executed none")
	args := f.loop(again, diff)
	f.write("tiny/tiny.go", strings.Replace(loopSource, "\treturn ", "\treturn\t", 1))
	f.expect(args, 3, "no executed mutant is on a line that starts with if or return")
	f.expect([]string{"loop", "-rounds", "0"}, 2, "at least one round")
}
