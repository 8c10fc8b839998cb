package shard

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
)

func population(statuses ...mutant.Status) (all []*mutant.Mutant) {
	for i, status := range statuses {
		m := &mutant.Mutant{ID: fmt.Sprint("m", i), File: fmt.Sprint("dir", i/4, "/a.go"), Start: i, Invariant: "sound", Verdict: mutant.Verdict{Status: status}}
		if status.For() {
			m.Witness = &mutant.Witness{Test: m.ID}
		}
		all = append(all, m)
	}
	return all
}

// sharded returns the results of n shards.
func sharded(all []*mutant.Mutant, n int, gate sweep.Gate) (parts []Part) {
	for i := range n {
		s := &mutant.Shard{Index: i + 1, Count: n, Population: Population(all), MinScore: gate.MinScore, Floors: gate.Floors, Declared: []string{"m1", "m0"}}
		r := &mutant.Result{Shard: s, Tests: &mutant.Tests{Passed: 3}}
		own, others := Share(all, s)
		r.Mutants = own
		r.Invalid, _ = Sum(r, others).(*mutant.Invalid)
		r.Valid = r.Invalid == nil
		parts = append(parts, Part{fmt.Sprintf("%d.json", i+1), r})
	}
	return parts
}

func TestMergedShardsEqualOneRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := population(append([]mutant.Status{mutant.Caught}, rapid.SliceOfN(rapid.SampledFrom(mutant.Statuses), 0, 30).Draw(t, "statuses")...)...)
		share := rapid.SampledFrom([]float64{0, 0.4, 1})
		gate := sweep.Gate{MinScore: share.Draw(t, "least"), Floors: []mutant.Floor{{Path: "dir1", MinScore: share.Draw(t, "floor")}}}
		one, merged := &mutant.Result{Mutants: all}, &mutant.Result{}
		parts := rapid.Permutation(sharded(all, rapid.IntRange(1, 9).Draw(t, "shards"), gate)).Draw(t, "order")
		if err := sweep.Sum(one, gate, []string{"m1", "m0"}); err != nil {
			t.Fatal(err)
		}
		if err := Merge(merged, parts); err != nil {
			t.Fatal(err)
		}
		want, _ := json.Marshal([]any{one.Score, one.Gate, one.Invariants, one.Mutants})
		if got, _ := json.Marshal([]any{merged.Score, merged.Gate, merged.Invariants, merged.Mutants}); string(got) != string(want) {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
		var sizes []int
		for _, p := range parts {
			sizes = append(sizes, len(p.Mutants))
		}
		failed := slices.ContainsFunc(parts, func(p Part) bool { return p.Valid && !p.Gate.Passed })
		if slices.Max(sizes)-slices.Min(sizes) > 1 || failed && one.Gate.Passed || gate.MinScore == 1 && failed == one.Gate.Passed {
			t.Fatalf("sizes %v; a shard failed: %v; the whole passed: %v", sizes, failed, one.Gate.Passed)
		}
	})
}

func TestAShardWithNothingToJudgeHasNoScore(t *testing.T) {
	for i, statuses := range [][]mutant.Status{{mutant.Caught, mutant.Excluded}, {mutant.Unviable}} {
		p := sharded(population(statuses...), len(statuses), sweep.Gate{})[len(statuses)-1]
		if p.Valid || p.Score != nil || !strings.Contains(p.Invalid.Error(), []string{"no-mutants: shard 2 of 2 has no mutant", "no-mutants: all 1 mutants"}[i]) {
			t.Errorf("%+v", p.Result)
		}
	}
}

func TestMergeRefuses(t *testing.T) {
	for want, spoil := range map[string]func(p *Part){
		"2.json is not the result of a shard":                          func(p *Part) { p.Shard = nil },
		"shards-incomplete: shard 1 of 3 is repeated":                  func(p *Part) { p.Shard.Index = 1 },
		"shards-incomplete: shard 2 of 3, in 2.json, is invalid":       func(p *Part) { p.Valid, p.Invalid = false, mutant.Invalidf(mutant.NoMutants, "no") },
		"shards-incomplete: the shards' 3 mutants are not those":       func(p *Part) { p.Mutants = nil },
		"shards-differ: 1.json and 2.json are not from the same sweep": func(p *Part) { p.Shard.Count = 4 },
		`in naysay's version: "" against "v2"`:                         func(p *Part) { p.Shard.Naysay = "v2" },
		"in the commit":                                                func(p *Part) { p.Subject.Commit = "a" },
		"in the tree's tracked":                                        func(p *Part) { p.Shard.Tracked = "a" },
		"in the tree's untracked":                                      func(p *Part) { p.Shard.Untracked = "a" },
		"in the folder":                                                func(p *Part) { p.Shard.Dir = "a" },
		"in the toolchain":                                             func(p *Part) { p.Scope.Arch = "arm64" },
		"in their arguments":                                           func(p *Part) { p.Shard.Asked.Ratchet = true },
		"in their limits":                                              func(p *Part) { p.Shard.Method = "a" },
		"in the gate":                                                  func(p *Part) { p.Shard.MinScore = 0.5 },
		"in the scope":                                                 func(p *Part) { p.Scope.Quick = true },
		"in the files in scope":                                        func(p *Part) { p.Files = []mutant.File{{}} },
		"in the mutants":                                               func(p *Part) { p.Shard.Population = "a" },
		"in the tests that ran: 3 passed and 0 skipped, against 2":     func(p *Part) { p.Tests = &mutant.Tests{Passed: 2, Skipped: 1} },
	} {
		parts, r := sharded(population(mutant.Caught, mutant.Survived, mutant.Caught, mutant.Caught), 3, sweep.Gate{}), &mutant.Result{}
		spoil(&parts[1])
		if err := Merge(r, parts); err == nil || !strings.Contains(err.Error(), want) || r.Score != nil {
			t.Errorf("%s: %v", want, err)
		}
	}
	parts := sharded(population(mutant.Caught), 4, sweep.Gate{})
	if err := Merge(&mutant.Result{}, []Part{parts[2], parts[0]}); fmt.Sprint(err) != "shards-incomplete: only 2 of the 4 shards are here; missing: 2/4, 4/4" {
		t.Error(err)
	}
}

func TestDetectorsAndControlsAddUp(t *testing.T) {
	parts, r := sharded(population(mutant.Caught, mutant.Survived), 2, sweep.Gate{}), &mutant.Result{}
	for i, p := range parts {
		p.Detectors = []mutant.Detector{{Name: "corpus", Caught: 1, CaughtAlone: new(2), Fixtures: []mutant.Fixture{{Flips: i == 1}, {}}}}
		p.Timing = mutant.Timing{Seconds: float64(3 - i), Runs: 5}
	}
	parts[0].Controls = []mutant.Control{{Name: "can-go-red", Detail: "no mutant failed a test, but a forced crash turned the tests red"}, {Name: "still-green"}}
	parts[1].Controls = []mutant.Control{{Name: "can-go-red", Detail: "a confirmed kill shows that the tests can go red"}, {Name: "file-matters"}}
	err := Merge(r, parts)
	d := r.Detectors[0]
	const want = "<nil> 2 4 [{ true} { false}] [{can-go-red false a confirmed kill shows that the tests can go red} {file-matters false } {still-green false }] [3 2] 3 10\n"
	if got := fmt.Sprintln(err, d.Caught, *d.CaughtAlone, d.Fixtures, r.Controls, r.Timing.Shards, r.Timing.Seconds, r.Timing.Runs); got != want {
		t.Error(got)
	}
}

func TestARepeatedMutantIsRefusedAndLeftOutOfTheResult(t *testing.T) {
	for _, lost := range []*mutant.Witness{nil, {}} {
		parts, r := sharded(population(mutant.Caught, mutant.Survived), 2, sweep.Gate{}), &mutant.Result{}
		again := *parts[1].Mutants[0]
		again.Lost = lost
		parts[0].Mutants = append(parts[0].Mutants, &again)
		if err := Merge(r, parts); err == nil || !strings.Contains(err.Error(), "3 mutants are not those that were assigned") || r.Mutants == nil || len(r.Mutants) > 0 {
			t.Errorf("%v, with the mutants %v", err, r.Mutants)
		}
	}
}
