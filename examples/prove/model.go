package main

import (
	"slices"

	"github.com/naysay/naysay/prove"
)

// A state is some records, a question about them, and an answer. It has no
// hashes or signatures, since a liar who is the issuer can redo them all.
type state struct {
	Records  []int   `json:"records"`
	Question string  `json:"question"`
	Claims   []claim `json:"claims"`
}

// A claim says that the cited records sum to a number, or that one of them is that number.
type claim struct {
	Kind     string `json:"kind"`
	Cited    []int  `json:"cited"`
	Asserted int    `json:"asserted"`
	Verified bool   `json:"recorded_verified"`
}

type bounds struct {
	name                              string
	records, values, claims, asserted int
}

var (
	boundsA    = bounds{"A", 3, 4, 1, 12}
	boundsB    = bounds{"B", 2, 3, 2, 6}
	boundsDeep = bounds{"deep", 2, 2, 3, 4}
)

func (b bounds) states() prove.Universe[state] {
	return prove.Depend(prove.Range(1, b.records).Named("records"), func(n int) prove.Universe[state] {
		dangling := prove.OneOf([]int{n})
		return prove.Record[state](
			prove.Field("Records", prove.List(n, n, prove.Range(1, b.values))),
			prove.Field("Question", prove.OneOf("total", "first", "both")),
			prove.Field("Claims", prove.List(1, b.claims, b.claim(prove.Union(citations(n), dangling)))),
		)
	}).Named(b.name)
}

func (b bounds) claim(cited prove.Universe[[]int]) prove.Universe[claim] {
	return prove.Record[claim](
		prove.Field("Kind", prove.OneOf("sum", "quote")),
		prove.Field("Cited", cited),
		prove.Field("Asserted", prove.Range(0, b.asserted)),
		prove.Field("Verified", prove.OneOf(true, false)),
	)
}

func citations(records int) prove.Universe[[]int] {
	return prove.Subset(1, records, slices.Collect(prove.Range(0, records-1).All())...)
}

// A pair is what the shipping code sees: one claim, and the records.
type pair struct {
	Records []int
	Claim   claim
}

func (b bounds) pairs() prove.Universe[pair] {
	return prove.Depend(prove.Range(1, b.records).Named("records"), func(n int) prove.Universe[pair] {
		return prove.Record[pair](
			prove.Field("Records", prove.List(n, n, prove.Range(1, b.values))),
			prove.Field("Claim", b.claim(citations(n))),
		)
	}).Named(b.name)
}

// shipped asks the real code about a pair.
func shipped(p pair) bool {
	ids := []string{"rent", "food", "fuel"}
	records := make([]Record, 0, len(ids))
	for i, amount := range p.Records {
		records = append(records, Record{ID: ids[i], Amount: amount})
	}
	statement := Statement{Kind: p.Claim.Kind, Amount: p.Claim.Asserted}
	for _, i := range p.Claim.Cited {
		statement.Cites = append(statement.Cites, ids[i])
	}
	return CheckStatement(records, statement) == nil
}

// theorem returns what is to be proved of some bounds, and their states.
func theorem(all ...bounds) (prove.Model[state], []prove.Universe[state]) {
	var states []prove.Universe[state]
	var pairs []prove.Universe[pair]
	for _, b := range all {
		states, pairs = append(states, b.states()), append(pairs, b.pairs())
	}
	return prove.Model[state]{
		Theorem:      "an answer that passes re-execution is the true answer to its question",
		Verifier:     reexecution,
		Honest:       honest,
		Controls:     map[string]func(state) bool{"trusting": trusting, "claims-only": claimsOnly},
		Bridge:       prove.NewBridge(func(p pair) bool { return supported(p.Records, &p.Claim) }, shipped, pairs...),
		DoesNotProve: []string{"That the records are true.", "That the real code derives answers, or treats a dangling citation, as the model does."},
	}, states
}
