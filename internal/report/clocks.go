package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/naysay/naysay/internal/clocks"
	"github.com/naysay/naysay/internal/plural"
)

// Clocks prints the places that read the wall clock and, if the run was valid, the tests that fail at a
// later date.
func (t *Terminal) Clocks(r *clocks.Result) {
	const longest = 60
	places, calls := 0, 0
	for _, reading := range r.Readings {
		places, calls = max(places, len(reading.Place())), max(calls, len(brief(reading.Call, longest)))
	}
	for _, reading := range r.Readings {
		t.line("%-*s  %-*s  %s", places, reading.Place(), calls, brief(reading.Call, longest), t.paint(faint, "in "+reading.Function))
	}
	if !r.Valid {
		t.Sandbox(r.Sandbox)
		return
	}
	if len(r.Readings) > 0 {
		t.line("")
	}
	for _, f := range r.Red {
		t.line("%s %s", t.paint(red, "red"), findingOfClocks(f))
		for _, name := range firstFew(f.Subtests) {
			t.line("    %s", name)
		}
		t.quote(f.Output)
		t.line("")
	}
	t.rows("readings", fmt.Sprintf("%d of the wall clock, with no way to inject one", len(r.Readings)))
	var controls, unjudged []string
	for _, control := range r.Controls {
		controls = append(controls, control.Name+": "+control.Detail)
	}
	t.rows("controls", controls...)
	for _, f := range r.Unjudged {
		unjudged = append(unjudged, findingOfClocks(f))
	}
	t.rows("unjudged", firstFew(unjudged)...)
	skipped := firstFew(r.Tests.SkippedNames)
	if r.Scope.Skip != "" {
		skipped = append(skipped, "by request, the tests that match "+r.Scope.Skip)
	}
	t.rows("skipped", skipped...)
	t.Sandbox(r.Sandbox)
	verdict := t.paint(green, "no test is red "+ahead(r.Offsets))
	if !r.Passed {
		verdict = t.paint(red, plural.Count(len(r.Red), "test")+" will go red")
	}
	t.line("%s %s", t.paint(faint, "clocks   "), verdict)
}

func findingOfClocks(f *clocks.Finding) string {
	return fmt.Sprintf("%s: %s, %s", f.Suite, cmp.Or(f.Test, "outside any test"), ahead(f.Offsets))
}

// ahead writes "a day, a year and ten years ahead".
func ahead(offsets []clocks.Offset) string {
	var names []string
	for _, offset := range offsets {
		names = append(names, offset.Name)
	}
	last := len(names) - 1
	return strings.TrimPrefix(strings.Join(names[:last], ", ")+" and "+names[last], " and ") + " ahead"
}
