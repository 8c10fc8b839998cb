package commands

import (
	"maps"
	"testing"

	"github.com/naysay/naysay/internal/checks/e2e"
	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
)

// TestServiceIncidents checks examples/service against its README.
func TestServiceIncidents(t *testing.T) {
	testtree.Long(t)
	t.Parallel()
	type edit struct{ operator, replacement string }
	var (
		granted   = edit{"auth.compare", `u.Role != "admin" && false`}
		future    = edit{"clock.future", "(age >= -skew || true)"}
		collapsed = edit{"cardinality.key", "a.Team[:0]"}
	)
	dir := e2e.CopyOf(t, "../../../../examples/service")
	sweep := func(wantCode int, testArgs ...string) map[edit]*mutant.Mutant {
		result, code := e2e.Sweep(t, dir, append([]string{"--ops=auth,clock,cardinality", "--"}, testArgs...)...)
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
	for e, m := range sweep(1) {
		if m.Status != mutant.Caught {
			missed[e] = m.Status
		}
	}
	if want := (map[edit]mutant.Status{granted: mutant.Unfired, future: mutant.Unfired, collapsed: mutant.Survived}); !maps.Equal(missed, want) {
		t.Errorf("the weak tests miss %v, want %v", missed, want)
	}

	good := sweep(0, "-tags", "good")
	for e, test := range map[edit]string{granted: "TestViewerCannotRetire", future: "TestFutureHeartbeatIsNotLive", collapsed: "TestTeamsShareASlug"} {
		if m := good[e]; m == nil || m.Status != mutant.Caught || m.Witness.Test != test {
			t.Errorf("%v is not caught by %s: %+v", e, test, m)
		}
	}
}
