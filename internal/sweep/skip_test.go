package sweep

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

func TestAHintNamesAGroupOnlyIfNoneOfItsTestsPasses(t *testing.T) {
	four := func(form string) (tests []string) {
		for i := range 4 {
			tests = append(tests, fmt.Sprintf(form, i))
		}
		return tests
	}
	red := &redSuite{
		suite: &suite{}, whole: true, passing: []string{"b.py::test_ok", "b.py::some[9]"},
		failing: slices.Concat(four("a.py::test_%d"), four("b.py::all[%d]"), four("b.py::some[%d]"), []string{"c.py::few"}),
	}
	want := slices.Concat([]string{`a\.py::.*`, `b\.py::all\[.*`}, four(`b\.py::some\[%d\]`), []string{`c\.py::few`})
	if got := red.patterns(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if red.whole = false; len(red.patterns()) != len(red.failing) {
		t.Errorf("with the passing tests unknown: %q", red.patterns())
	}
}

func TestATestIsNotBlamedForTheTimeThatOthersTook(t *testing.T) {
	e := &engine{}
	e.Timeout = 10 * time.Second
	for earlier, want := range map[time.Duration]bool{time.Second: false, 9 * time.Second: true} {
		run := &trial.Outcome{Witness: &mutant.Witness{Test: "last", Kind: mutant.Hang}, Tests: []trial.Test{{Name: "first", Elapsed: earlier}, {Name: "last"}}}
		if e.ranOutOnTheWay(run) != want {
			t.Errorf("after %s: want %v", earlier, want)
		}
	}
}
