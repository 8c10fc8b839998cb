package cli

import (
	"maps"
	"testing"

	"github.com/naysay/naysay/internal/mutant"
)

// TestServiceIncidents checks examples/service against its README.
func TestServiceIncidents(t *testing.T) {
	t.Parallel()
	type edit struct{ operator, replacement string }
	var (
		granted   = edit{"auth.compare", `u.Role != "admin" && false`}
		future    = edit{"clock.future", "(age >= -skew || true)"}
		collapsed = edit{"cardinality.key", "a.Team[:0]"}
	)
	dir := copyOf(t, "../../examples/service")
	sweep := func(wantCode int, testArgs ...string) map[edit]*mutant.Mutant {
		result, code := sweepIn(t, dir, append([]string{"--ops=auth,clock,cardinality", "--"}, testArgs...)...)
		if code != wantCode {
			t.Fatalf("with %q: exit %d (%v), want %d", testArgs, code, result.Invalid, wantCode)
		}
		all := map[edit]*mutant.Mutant{}
		for _, m := range result.Mutants {
			all[edit{m.Operator, m.Replacement}] = m
		}
		return all
	}

	missed := map[edit]mutant.Status{}
	for e, m := range sweep(exitFailed) {
		if m.Status != mutant.Caught {
			missed[e] = m.Status
		}
	}
	if want := (map[edit]mutant.Status{granted: mutant.Unfired, future: mutant.Unfired, collapsed: mutant.Survived}); !maps.Equal(missed, want) {
		t.Errorf("the weak tests miss %v, want %v", missed, want)
	}

	good := sweep(exitPassed, "-tags", "good")
	for e, test := range map[edit]string{granted: "TestViewerCannotRetire", future: "TestFutureHeartbeatIsNotLive", collapsed: "TestTeamsShareASlug"} {
		if m := good[e]; m == nil || m.Status != mutant.Caught || m.Witness.Test != test {
			t.Errorf("%v is not caught by %s: %+v", e, test, m)
		}
	}
}
