//go:build linux || darwin

package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

const loopTest = "package tiny\n\nimport \"testing\"\n\nfunc TestIt(t *testing.T) {\n\tt.Log(Tested())\n}\n"

// edits returns arguments that measure a stand-in for naysay, which needs half the runs once its cache is filled.
func (f fixture) edits(withNoCache string) []string {
	f.write("tiny/tiny.go", loopSource)
	naysay := f.standIn("naysay", fmt.Sprintf(`case "$*" in *--no-cache*) %s; exit;; esac
if mkdir "$NAYSAY_CACHE/seen"; then %s; else git diff HEAD >>"$log"; go vet . && mkdir "$NAYSAY_CACHE/again" && %s; fi`, f.answer("", onReturn(withNoCache)),
		f.answer(`"timing": {"runs": 8}`, onReturn("caught")), f.answer(`"timing": {"runs": 4}`, onReturn("caught"))))
	f.write("tiny/tiny_test.go", loopTest)
	return []string{"edits", "-rounds", "1", "-naysay", naysay}
}

func TestEditsMakesEachKindAndMissesItsBound(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.expect(append(f.edits("caught"), "-max", "0.25"), 1, "cold 8 1.00", "comment 4 0.50", "deleted test: more than 0.25 of the runs")
	for _, added := range []string{"+\t// Comment", "+\t_ = make(", "+func TestItCopy", "+func _(t"} {
		if strings.Count(f.calls(), added) != 1 {
			t.Errorf("want one edit with %q; got\n%s", added, f.calls())
		}
	}
}

func TestEditsChecksWhatItCounts(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.expect(f.edits("survived"), 1, "is survived only with no cache")
	f.expect([]string{"edits", "-naysay", f.standIn("naysay", f.answer("", onReturn("caught")))}, 3, "no timing.runs")
	f.expect([]string{"edits", "-rounds", "0"}, 2, "at least one round")
	if _, err := (&changer{}).newTest(); err == nil || !strings.Contains(err.Error(), "no test function") {
		t.Errorf("got %v", err)
	}
}

func TestWatchTimesASavedTest(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.write("tiny/tiny.go", loopSource)
	watch := func(body string) []string {
		naysay := f.standIn("naysay", `[ "$1" = watch ] || { `+f.answer("", onReturn("caught"))+"; exit; }\n"+body)
		f.write("tiny/tiny_test.go", loopTest)
		return []string{"watch", "-rounds", "1", "-max", "1e-12", "-naysay", naysay}
	}
	f.expect(watch(`echo watching for saves
for n in 1 2; do until [ "$(grep -c Copy tiny_test.go)" = $n ]; do sleep 0.01; done; echo '0 closed, 0 opened'; done`), 1, "new test, in watch: more than 1e-12")
	f.expect(watch("echo oops"), 3, `did not say "watching for saves": oops`)
}

func TestHangsDividesTheTimeOfTheTrials(t *testing.T) {
	f := newFixture(t)
	hangs := func(status string) []string {
		answer := f.answer(`"timing": {"phases": {"build": 9, "trials": 7, "controls": 1}}`, onReturn(status), onReturn(status), onReturn("caught"))
		return []string{"hangs", "-max", "3", "-naysay", f.standIn("naysay", answer)}
	}
	f.expect(hangs("timeout"), 1, "3 2 8.00 4.00", "more than 3 s for a hang")
	f.expect(hangs("survived"), 3, "no mutant of tiny")
}

func TestSlowdownsAreAgainstThePlainRun(t *testing.T) {
	if rows, err := slowdowns("10 1\n80 1\n100 1\n10 1\n20 1\n70 3\n"); err != nil || fmt.Sprint(rows[1:]) != "[[1 9.0 2.0 7.0] [2 1.0 1.0 3.0]]" {
		t.Errorf("got %v, %v", rows, err)
	}
	if _, err := slowdowns("10\n"); err == nil || !strings.Contains(err.Error(), "$BENCH_TIMES") {
		t.Errorf("got %v", err)
	}
}
