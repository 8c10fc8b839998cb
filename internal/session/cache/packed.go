package cache

import (
	"encoding/binary"
	"slices"

	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

// packed is a history as it is stored. Many runs have the same footprint or the same tests, so each of those is there
// only once, and so is each test's name.
type packed struct {
	// Facts has only those that some footprint has, after unknown.
	Facts      []fact
	Footprints []trial.Footprint
	Names      []string
	// Lists has indexes into Names.
	Lists  [][]int
	Topics map[string][]packedGeneration
}

type packedGeneration struct {
	Site string
	Made int64
	Runs []packedRun
}

// A packedRun has indexes in place of the past run's own Footprint and Tests.
type packedRun struct {
	Past             sweep.Past
	Footprint, Tests int
}

// A table numbers values as they are first seen.
type table[K comparable, V any] struct {
	numbers map[K]int
	values  []V
}

func (t *table[K, V]) number(key K, value func() V) int {
	if _, known := t.numbers[key]; !known {
		if t.numbers == nil {
			t.numbers = map[K]int{}
		}
		t.numbers[key], t.values = len(t.values), append(t.values, value())
	}
	return t.numbers[key]
}

// pack also redacts.
func pack(all []fact, topics map[string][]generation) *packed {
	// A list is recognised by where it lies in memory, which is quick, and enough to find most repeats.
	type list struct {
		first  *string
		length int
	}
	var (
		facts      table[int, fact]
		footprints table[string, trial.Footprint]
		names      table[string, string]
		lists      table[list, []int]
	)
	facts.number(0, func() fact { return unknown })
	packRun := func(p sweep.Past) (r packedRun) {
		bytes, _ := binary.Append(nil, binary.LittleEndian, []uint64(p.Footprint))
		r.Footprint = footprints.number(string(bytes), func() (renumbered trial.Footprint) {
			for n := range p.Footprint.All() {
				renumbered.Add(facts.number(n, func() fact { return redacted(all[n]) }))
			}
			return renumbered
		})
		var key list
		if len(p.Tests) > 0 {
			key = list{&p.Tests[0], len(p.Tests)}
		}
		r.Tests = lists.number(key, func() (numbers []int) {
			for _, test := range p.Tests {
				numbers = append(numbers, names.number(test, func() string { return redact.Text(test) }))
			}
			return numbers
		})
		// The sweep still uses the witness, so redact a copy.
		if p.Footprint, p.Tests, p.Blocked = nil, nil, slices.Clone(p.Blocked); p.Witness != nil {
			p.Witness = new(*p.Witness)
		}
		redact.Fields(&p)
		r.Past = p
		return r
	}
	p := &packed{Topics: map[string][]packedGeneration{}}
	for id, generations := range topics {
		for _, g := range generations {
			made := packedGeneration{Site: g.Site, Made: g.Made}
			for _, run := range g.Runs {
				made.Runs = append(made.Runs, packRun(run))
			}
			p.Topics[id] = append(p.Topics[id], made)
		}
	}
	p.Facts, p.Footprints, p.Names, p.Lists = facts.values, footprints.values, names.values, lists.values
	return p
}

func (p *packed) unpack() map[string][]generation {
	lists := make([][]string, len(p.Lists))
	for i, numbers := range p.Lists {
		for _, n := range numbers {
			lists[i] = append(lists[i], p.Names[n])
		}
	}
	topics := map[string][]generation{}
	for id, generations := range p.Topics {
		for _, g := range generations {
			made := generation{Site: g.Site, Made: g.Made}
			for _, r := range g.Runs {
				r.Past.Footprint, r.Past.Tests = p.Footprints[r.Footprint], lists[r.Tests]
				made.Runs = append(made.Runs, r.Past)
			}
			topics[id] = append(topics[id], made)
		}
	}
	return topics
}
