package shard

import (
	"cmp"
	"slices"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/usage"
)

// Merge combines the shards' results into r, as a single run would have given it. Each part must have
// passed [mutant.Result.Check].
func Merge(r *mutant.Result, parts []Part) error {
	for _, p := range parts {
		if s := p.Shard; s == nil || s.Index < 1 || s.Index > s.Count {
			return usage.Errorf("%s is not the result of a shard", p.Name).WithHint("merge takes what `naysay sweep --shard I/N --json FILE` writes")
		}
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(a.Shard.Index, b.Shard.Index) })
	if err := checkComplete(parts); err != nil {
		return err
	}
	if err := checkAgreement(parts); err != nil {
		return err
	}
	first := parts[0]
	r.Scope, r.Subject, r.Files, r.Exclusions = first.Scope, first.Subject, first.Files, first.Exclusions
	if diff := first.Scope.Diff; diff != nil {
		r.Scope.Diff = &mutant.Diff{Ref: diff.Ref, Base: diff.Base, Files: diff.Files, Outside: diff.Outside, Loosened: diff.Loosened}
	}
	r.Timing = mutant.Timing{Phases: map[string]float64{}}
	for _, p := range parts {
		add(r, p.Result)
		addTiming(&r.Timing, p.Timing)
	}
	r.Controls = sweep.JoinControls(r.Controls)
	if r.Sandbox.IsOff() {
		r.Controls = slices.DeleteFunc(r.Controls, func(c mutant.Control) bool { return c.Name == mutant.SandboxControl.Name })
	}
	if slices.SortStableFunc(r.Mutants, mutant.Compare); Population(r.Mutants) != first.Shard.Population || hasDuplicates(r.Mutants) {
		found := len(r.Mutants)
		r.Mutants = []*mutant.Mutant{} // a result with a repeated mutant could not be read back
		return mutant.Invalidf(mutant.ShardsIncomplete, "the shards' %d mutants are not those that were assigned to them, so a result has been edited", found).
			WithHint("merge the files as the sweeps wrote them")
	}
	return sweep.Sum(r, gateOf(first.Shard), first.Shard.Declared)
}

// hasDuplicates reports whether an id occurs twice. Comparing populations is not enough, since Population
// leaves out lost mutants.
func hasDuplicates(all []*mutant.Mutant) bool {
	ids := map[string]bool{}
	for _, m := range all {
		ids[m.ID] = true
	}
	return len(ids) < len(all)
}

func add(r, part *mutant.Result) {
	r.Mutants, r.Controls = append(r.Mutants, part.Mutants...), append(r.Controls, part.Controls...)
	if r.Sandbox == nil || part.Sandbox.IsOff() {
		r.Sandbox = part.Sandbox
	}
	// The shards' trees are known to be equal. So unless all are dirty, a dirty one only has files that an
	// earlier shard left behind.
	r.Subject.Dirty = r.Subject.Dirty && part.Subject.Dirty
	if diff := r.Scope.Diff; diff != nil {
		diff.Rechecked, diff.Files = diff.Rechecked+part.Scope.Diff.Rechecked, min(diff.Files, part.Scope.Diff.Files)
	}
	if r.Tests == nil || part.Tests != nil && part.Tests.Passed > r.Tests.Passed {
		r.Tests = part.Tests
	}
	for _, d := range part.Detectors {
		i := slices.IndexFunc(r.Detectors, func(sum mutant.Detector) bool { return sum.Name == d.Name })
		if i < 0 {
			r.Detectors = append(r.Detectors, d)
			continue
		}
		sum := &r.Detectors[i]
		if sum.Caught += d.Caught; sum.CaughtAlone != nil && d.CaughtAlone != nil {
			sum.CaughtAlone = new(*sum.CaughtAlone + *d.CaughtAlone)
		}
		for k := range min(len(sum.Fixtures), len(d.Fixtures)) {
			sum.Fixtures[k].Flips = sum.Fixtures[k].Flips || d.Fixtures[k].Flips
		}
	}
}

func addTiming(sum *mutant.Timing, t mutant.Timing) {
	sum.Shards, sum.Seconds, sum.PeakMemory = append(sum.Shards, t.Seconds), max(sum.Seconds, t.Seconds), max(sum.PeakMemory, t.PeakMemory)
	sum.Workers, sum.Runs = sum.Workers+t.Workers, sum.Runs+t.Runs
	for phase, seconds := range t.Phases {
		sum.Phases[phase] += seconds
	}
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(append(a, b...)))) }
	sum.InPlace, sum.Cold = union(sum.InPlace, t.InPlace), union(sum.Cold, t.Cold)
}
