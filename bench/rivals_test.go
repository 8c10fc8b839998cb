//go:build linux || darwin

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/checks/testtree"
)

// rivals returns arguments that race a stand-in for naysay, which reports these mutants.
func (f fixture) rivals(quick string, mutants ...mutant) []string {
	body := fmt.Sprintf("tail -n 1 tiny.go >>\"$log\"\ncase \"$*\" in *--quick*) %s;; *) %s;; esac",
		f.answer(quick, mutants...), f.answer("", mutants...))
	return []string{"rivals", "-rounds", "1", "-quick", "-j", "1", "-naysay", f.standIn("naysay", body)}
}

const saysQuick = `"scope": {"quick": true}`

var caught = edit("a", "1 < 2", "false", "caught")

func TestRivalsCountsWhatWasExecutedAndMissesItsBounds(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	assay := f.standIn("assay", `tail -n 1 tiny.go >>"$log"
if [ "$1" = index ]; then [ -z "$(git status --porcelain)" ] && mkdir "$ASSAY_CACHE/index"; exit; fi
echo warning >&2
echo '{"mutants": [{"outcome": "killed"}, {"outcome": "survived"}, {"outcome": "no-coverage"}, {"outcome": "not-built"}]}'
exit 1`)
	f.standIn("work/gremlins-"+gremlinsVersion+"/gremlins",
		`echo '{"files": [{"mutations": [{"status": "LIVED"}, {"status": "NOT COVERED"}]}]}' >"$3"`)
	args := f.rivals(saysQuick, caught, edit("b", "3 < 4", "false", "unfired"), edit("c", "5 < 6", "false", "excluded"))
	f.expect(append(args, "-assay", assay, "-gremlins", "-min-oracle", "1e12", "-min-assay", "2e12", "-min-quick", "3e12"), 1,
		"naysay 3 1 ", "naysay --quick 3 1 ", "assay 4 2 ", "gremlins 2 1 ", "oracle, all 2 2 ", "oracle, executed 1 1 ",
		"from 1 runs of executed mutants and 1 of others",
		"as fast as the oracle, not 1e+12", "as fast as assay, not 2e+12", "as fast as assay, not 3e+12")

	// Three tools, each warmed and then measured.
	edits := regexp.MustCompile(`// bench \d+`).FindAllString(f.calls(), -1)
	if slices.Sort(edits); len(slices.Compact(edits)) != 6 || !strings.Contains(f.calls(), ".json --ops=all -j 1") {
		t.Errorf("want a new edit for each run, and a cold sweep of all operators; got\n%s", f.calls())
	}
}

func TestRivalsMeasuresARelease(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	release := f.standIn("release", f.answer("", caught, edit("b", "3 < 4", "false", "survived")))
	f.expect(append(f.rivals(saysQuick, caught), "-release", release, "-min-release", "1e12"), 1, "naysay 1 1 ", "release 2 2 ", "as fast as release, not 1e+12")
}

func TestRivalsGivesNoFigureForAToolThatFails(t *testing.T) {
	for want, script := range map[string]string{
		"assay: assay index: exit status 1":        "exit 1",
		"assay: mutate failed: exit status 1 oops": `[ "$1" = index ] || { echo oops; exit 1; }`,
		"assay: it executed none of its 1 mutants": `echo '{"mutants": [{"outcome": "no-coverage"}]}'`,
		`assay: unknown status "new"`:              `echo '{"mutants": [{"outcome": "new"}]}'`,
	} {
		t.Run(want, func(t *testing.T) {
			f := newFixture(t)
			f.expect(append(f.rivals(saysQuick, caught), "-assay", f.standIn("assay", script)), 3, want)
		})
	}
}

func TestRivalsRefusesGremlinsWithoutAReport(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.standIn("work/gremlins-"+gremlinsVersion+"/gremlins", "")
	f.expect(append(f.rivals(saysQuick, caught), "-gremlins"), 3, "gremlins: no report")
}

func TestRivalsRefusesTheWrongSweep(t *testing.T) {
	testtree.Long(t)
	f := newFixture(t)
	f.expect(f.rivals(saysQuick, edit("a", "1 < 2", "false", "unfired")), 3, "naysay executed none of its 1 mutants")
	f.expect(f.rivals("", caught), 3, "not the sweep that was asked for: quick is false")
	f.expect(f.rivals(saysQuick+`, "timing": {"cached": 1}`, caught), 3, "1 verdicts were cached")
}

func TestRivalsUsage(t *testing.T) {
	f := newFixture(t)
	f.expect([]string{"rivals", "-sample", "0"}, 2, "at least one round and a sample")
	f.expect([]string{"rivals", "-min-quick", "1"}, 2, "need -assay, -mutmut, -stryker or -release")
	f.expect([]string{"rivals", "-mutmut"}, 2, "is for Python")
	f.expect([]string{"rivals", "-stryker"}, 2, "is for JavaScript")
	f.expect([]string{"rivals", "-only", "tiny.go"}, 2, "is for Python and JavaScript")
	f.expect([]string{"rivals", "-assay", "assay", "-short"}, 2, "assay would run the tests that -short or -skip leave out")
	err := (&race{rounds: 1, sample: 1}).checkUsage(&bench{}, []subject{{name: "big", part: []string{"./a"}}})
	if err == nil || !strings.Contains(err.Error(), "only a part of big is swept") {
		t.Errorf("got %v", err)
	}
}

func TestAnEstimateScalesEachStratum(t *testing.T) {
	e := estimate{workers: 2, executed: stratum{mutants: 100}, others: stratum{mutants: 10}}
	e.record(caught, exit{elapsed: time.Second})
	e.record(caught, exit{elapsed: 3 * time.Second})
	e.record(mutant{Status: "unfired"}, exit{elapsed: time.Hour, stopped: "time"})
	if _, _, err := e.wall(); err == nil || !strings.Contains(err.Error(), "finished no run") {
		t.Errorf("with a stratum unmeasured: got %v", err)
	}
	e.record(mutant{Status: "unfired"}, exit{elapsed: 4 * time.Second})
	if all, executed, err := e.wall(); all != 120 || executed != 100 || err != nil || e.stopped != 1 {
		t.Errorf("got %v, %v, %v, with %d stopped", all, executed, err, e.stopped)
	}
}
