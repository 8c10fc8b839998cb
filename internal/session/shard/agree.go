package shard

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// A Part is one shard's result. Name identifies it in messages.
type Part struct {
	Name string
	*mutant.Result
}

// isEmpty reports whether a shard is invalid only because there were more shards than mutants.
func (p Part) isEmpty() bool {
	return !p.Valid && p.Invalid.Reason == mutant.NoMutants && p.Shard.Population != "" &&
		!slices.ContainsFunc(p.Mutants, func(m *mutant.Mutant) bool { return m.Status != mutant.Excluded })
}

// checkComplete returns an error unless parts has each shard of one sweep exactly once, and each is valid
// or empty. parts is sorted by index.
func checkComplete(parts []Part) error {
	first := parts[0]
	for i, p := range parts {
		switch s := p.Shard; {
		case s.Count != first.Shard.Count:
			return differ(first, p, fmt.Sprintf("the number of shards: %d and %d", first.Shard.Count, s.Count))
		case i > 0 && s.Index == parts[i-1].Shard.Index:
			return mutant.Invalidf(mutant.ShardsIncomplete, "shard %d of %d is repeated: %s and %s", s.Index, s.Count, parts[i-1].Name, p.Name).
				WithHint("give each shard once; a retry should replace its file")
		case !p.Valid && !p.isEmpty():
			return mutant.Invalidf(mutant.ShardsIncomplete, "shard %d of %d, in %s, is invalid (%v)", s.Index, s.Count, p.Name, p.Invalid).
				WithHint("%s", strings.TrimPrefix(p.Invalid.Hint+"; then run that shard again", "; then ")).WithOutput(p.Invalid.Output)
		}
	}
	var missing []string
	for index, rest := 1, parts; index <= first.Shard.Count && len(missing) < 20; index++ {
		if len(rest) > 0 && rest[0].Shard.Index == index {
			rest = rest[1:]
		} else {
			missing = append(missing, fmt.Sprintf("%d/%d", index, first.Shard.Count))
		}
	}
	if len(missing) > 0 {
		return mutant.Invalidf(mutant.ShardsIncomplete, "only %d of the %d shards are here; missing: %s", len(parts), first.Shard.Count, strings.Join(missing, ", ")).
			WithHint("run `naysay sweep --shard %s` as the others were, and merge again", missing[0])
	}
	return nil
}

// aspects lists what all shards must have in common. Causes come before their effects, so that the first
// difference found is the most useful one to report.
var aspects = []struct {
	name string
	of   func(Part) any
}{
	{"naysay's version", func(p Part) any { return p.Shard.Naysay }},
	{"the commit", func(p Part) any { return p.Subject.Commit }},
	{"the tree's tracked files", func(p Part) any { return p.Shard.Tracked }},
	{"the tree's untracked sources, tests or config", func(p Part) any { return p.Shard.Untracked }},
	{"the folder in which they ran", func(p Part) any { return []string{p.Shard.Dir, p.Shard.FromRoot} }},
	{"the toolchain", func(p Part) any { return p.Subject.Toolchain + " " + p.Scope.OS + "/" + p.Scope.Arch }},
	{"their arguments", func(p Part) any { return p.Shard.Asked }},
	{"their limits or their method", func(p Part) any { return p.Shard.Method }},
	{"the gate", func(p Part) any { return gateOf(p.Shard) }},
	{"the scope", func(p Part) any {
		scope := p.Scope
		// Compare only the diff's base. Its other fields may count files that an earlier shard left in the
		// tree.
		if scope.Diff != nil {
			scope.Diff = &mutant.Diff{Base: scope.Diff.Base}
		}
		return scope
	}},
	{"the files in scope", func(p Part) any { return p.Files }},
	{"the mutants", func(p Part) any { return []any{p.Shard.Population, p.Shard.Declared} }},
}

// checkAgreement returns an error unless all parts measured the same thing in the same way.
func checkAgreement(parts []Part) error {
	for _, aspect := range aspects {
		want, _ := json.Marshal(aspect.of(parts[0]))
		for _, p := range parts[1:] {
			if got, _ := json.Marshal(aspect.of(p)); string(got) != string(want) {
				return differ(parts[0], p, aspect.name+contrast(string(want), string(got)))
			}
		}
	}
	// All shards must have passed and skipped the same number of tests. On a machine that lacks a service,
	// tests skip and mutants wrongly survive. Under --diff this is not checked, since each shard runs only
	// the tests that it needs.
	ran := slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return p.Tests == nil || p.Scope.Diff != nil })
	for _, p := range ran {
		if want := ran[0].Tests; p.Tests.Passed != want.Passed || p.Tests.Skipped != want.Skipped {
			return differ(ran[0], p, fmt.Sprintf("the tests that ran: %d passed and %d skipped, against %d and %d", want.Passed, want.Skipped, p.Tests.Passed, p.Tests.Skipped))
		}
	}
	return nil
}

// contrast shows two values, starting just before their first difference.
func contrast(a, b string) string {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	from := max(0, same-30)
	return fmt.Sprintf(": %.70s against %.70s", a[from:], b[from:])
}

func differ(a, b Part, what string) error {
	return mutant.Invalidf(mutant.ShardsDiffer, "%s and %s are not from the same sweep; they differ in %s", a.Name, b.Name, what).
		WithHint("run every shard on the same tree and kind of machine, with the same arguments but --shard")
}
