package mutant

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// Locks and receipts hold ids, so the recipe must not drift.
func TestIDIsStable(t *testing.T) {
	if got, want := new(IDs).Next("a.go", "return err"), "f525a3481fb4"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestIDsAreUniqueAndIgnoreOtherSites(t *testing.T) {
	// So small an alphabet gives equal sites, and sites whose parts join to the same text.
	site := rapid.SliceOfN(rapid.StringMatching(`[1:]{0,2}`), 0, 3)
	shape := regexp.MustCompile(`^[0-9a-f]{12}$`)
	rapid.Check(t, func(t *rapid.T) {
		var together IDs
		alone, seen := map[string]*IDs{}, map[string]bool{}
		for _, parts := range rapid.SliceOfN(site, 1, 40).Draw(t, "sites") {
			key := fmt.Sprintf("%q", parts)
			if alone[key] == nil {
				alone[key] = new(IDs)
			}
			id := together.Next(parts...)
			if want := alone[key].Next(parts...); id != want || seen[id] || !shape.MatchString(id) {
				t.Fatalf("%s has id %s, and %s without the other sites; seen before: %v", key, id, want, seen[id])
			}
			seen[id] = true
		}
	})
}

func TestScore(t *testing.T) {
	want := map[Status]Score{Caught: {1, 1}, Timeout: {1, 1}, Survived: {0, 1}, Unfired: {0, 1}, Flaky: {0, 1}, Excluded: {}, Unviable: {}}
	if len(Statuses) != len(want) {
		t.Errorf("Statuses = %v", Statuses)
	}
	for _, status := range Statuses {
		var got Score
		if got.Add(status); got != want[status] {
			t.Errorf("%s scores %v, want %v", status, got, want[status])
		}
	}
	for _, c := range []struct {
		score Score
		floor float64
		want  bool
	}{
		{Score{0, 0}, 1, true}, {Score{0, 1}, 0, true}, {Score{3, 3}, 1, true}, {Score{9999, 10000}, 1, false},
		{Score{7, 100}, 0.07, true}, {Score{57, 100}, 0.57, true}, {Score{2, 3}, 0.67, false},
	} {
		if got := c.score.Reaches(c.floor); got != c.want {
			t.Errorf("%v.Reaches(%v) = %v", c.score, c.floor, got)
		}
	}
}

func TestMutant(t *testing.T) {
	m := &Mutant{ID: "id", File: "a/b.go", Line: 3, Col: 2, Start: 1, End: 4, Original: "b\nc", Replacement: "X", Operator: "refusal.return"}
	source := []byte("ab\ncd")
	if got := m.Apply(source); string(got) != "aXd" || string(source) != "ab\ncd" {
		t.Errorf("Apply gave %q and left %q", got, source)
	}
	if m.Place() != "a/b.go:3:2" || m.LastLine() != 4 || *m.Ref() != (Ref{ID: "id", File: "a/b.go", Line: 3, Col: 2}) {
		t.Errorf("Place %s, LastLine %d, Ref %v", m.Place(), m.LastLine(), m.Ref())
	}
	for operator, want := range map[string]bool{"refusal.return": true, "refusals.x": false, "logic.refusal": false} {
		if got := (&Mutant{Operator: operator}).IsRefusal(); got != want {
			t.Errorf("%s: IsRefusal = %v", operator, got)
		}
	}
}

func TestCompare(t *testing.T) {
	sorted := []*Mutant{
		{File: "a", Start: 1, End: 9, Operator: "z"},
		{File: "a", Start: 1, End: 5, Operator: "x", Replacement: "2"},
		{File: "a", Start: 1, End: 5, Operator: "y", Replacement: "0"},
		{File: "a", Start: 1, End: 5, Operator: "y", Replacement: "1"},
		{File: "a", Start: 2, End: 10},
		{File: "b"},
	}
	got := slices.Clone(sorted)
	slices.Reverse(got)
	if slices.SortStableFunc(got, Compare); !slices.Equal(got, sorted) {
		t.Errorf("got %+v", got)
	}
}

func TestJSON(t *testing.T) {
	invalid := Invalidf(NoTests, "%d tests", 0).WithHint("write %s", "one").WithOutput("ok")
	if invalid.Error() != "no-tests: 0 tests" {
		t.Errorf("Error() = %q", invalid)
	}
	for want, value := range map[string]any{
		`^{"format":"naysay.sweep/1","valid":false,"invalid":{"reason":"no-tests","detail":"0 tests","hint":"write one","output":"ok"},"scope":`: Result{
			Format: Format("sweep"), Invalid: invalid,
		},
		`"valid":true,"score":{"caught":0,"scored":0},`:                                                         Result{Valid: true, Score: &Score{}},
		`^{"id":"","file":"","line":0,"col":0,"start":0,"end":0,"original":"","replacement":"","operator":""}$`: Mutant{},
		`"operator":"","status":"caught","witness":{"detector":"tests","test":"T","kind":"crash","output":""}}$`: Mutant{
			Verdict: Verdict{Status: Caught, Witness: &Witness{Detector: "tests", Test: "T", Kind: Crash}},
		},
	} {
		if got, err := json.Marshal(value); err != nil || !regexp.MustCompile(want).Match(got) {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
