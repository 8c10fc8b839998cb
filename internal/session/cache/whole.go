package cache

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/sweep"
)

// A Whole is the result of a round.
type Whole struct {
	// Verdicts is keyed by mutant id.
	Verdicts map[string]mutant.Verdict
	Report   sweep.Report
}

// wholeLifetime is how long a whole result serves. Nothing records that a test reads the clock, so the baseline has
// to show now and then that the tests still pass.
const wholeLifetime = 24 * time.Hour

type storedWhole struct {
	Whole Whole
	Made  time.Time
	Facts []fact
}

// wholeKey takes what tells one round from another, such as its mutants.
func (c *Cache) wholeKey(round []string) string {
	return lang.Digest("whole", c.world.valueOf(name{Kind: setup}), c.world.codeDigest, round)
}

// Whole returns the result of the same round, if nothing that it depended on has changed.
func (c *Cache) Whole(round []string) (Whole, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var s storedWhole
	found := c.store.Get(c.wholeKey(round), &s) && time.Since(s.Made).Abs() < wholeLifetime
	return s.Whole, found && !slices.ContainsFunc(s.Facts, func(f fact) bool { return !c.world.holds(f) })
}

// PutWhole stores the result of a round that has ended.
func (c *Cache) PutWhole(round []string, w Whole) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := storedWhole{Made: time.Now()}
	for n := range c.used.All() {
		if c.facts[n].Name.Kind != unit { // the key has all the code
			s.Facts = append(s.Facts, redacted(c.facts[n]))
		}
	}
	if slices.Contains(s.Facts, unknown) || !c.world.isSteady() {
		c.store.Drop(c.wholeKey(round))
		return ErrUnusable
	}
	// Redact a deep copy, made by encoding and decoding, since the sweep still uses the verdicts.
	var copied bytes.Buffer
	if err := cmp.Or(gob.NewEncoder(&copied).Encode(w), gob.NewDecoder(&copied).Decode(&s.Whole)); err != nil {
		return err
	}
	redact.Fields(&s.Whole)
	return c.store.Put(c.wholeKey(round), &s)
}
