package cache

import (
	"maps"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
)

const (
	// generationsKept is how many sweeps' runs are kept for one mutant. A few serve a branch and its merge base, or an
	// edit that is taken back.
	generationsKept = 3
	// A mutant that no sweep has judged for this long is forgotten.
	lifetime = 30 * 24 * time.Hour
)

// onlyUnknown is the footprint with just the fact unknown, whose number is 0.
var onlyUnknown = trial.Footprint{1}

// A generation is what one sweep remembered about a topic.
type generation struct {
	Site string
	// Made is in seconds since 1970.
	Made int64
	Runs []sweep.Past
}

// history is the part of a Cache that implements [sweep.History].
type history struct {
	// earlier has the stored generations by id, the latest first. It is nil until it has been loaded. present has
	// those of this round.
	earlier map[string][]generation
	present map[string]generation
	// stored is the number of facts that came with earlier. broken has those of them that do not hold, once
	// checked is set.
	stored  int
	broken  trial.Footprint
	checked bool
	// saved is set once the store may have some of present.
	saved bool
}

// historyKey includes naysay's build, since another may store other things under the same names.
func (c *Cache) historyKey() string {
	self, _ := ownIdentity() // Open has checked it
	return "history " + self + " " + projectName(c.world.Root)
}

func (c *Cache) load() {
	if c.earlier != nil {
		return
	}
	var p packed
	if c.earlier, c.present = map[string][]generation{}, map[string]generation{}; c.store.Get(c.historyKey(), &p) {
		c.facts, c.earlier = p.Facts, p.unpack()
	}
	for i, f := range slices.Backward(c.facts) {
		c.numbers[f] = i
	}
	c.stored = len(c.facts)
	c.common.Add(c.number(name{Kind: setup}))
}

func (c *Cache) holds(p sweep.Past) bool {
	if !c.checked {
		for i, f := range c.facts[:c.stored] {
			if !c.world.holds(f) {
				c.broken.Add(i)
			}
		}
		c.checked = true
	}
	return len(p.Footprint) > 0 && !p.Footprint.Overlaps(c.broken)
}

// Recall implements [sweep.History].
func (c *Cache) Recall(t sweep.Topic) (holding []sweep.Past, lastKill *sweep.Past) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.load()
	for age, g := range slices.Backward(c.earlier[t.ID]) {
		for _, p := range g.Runs {
			if g.Site == t.Site && c.holds(p) {
				holding, c.used = append(holding, p), c.used.Union(p.Footprint)
			}
			if age == 0 && p.Showed == sweep.Killed {
				lastKill = &p
			}
		}
	}
	return holding, lastKill
}

// Remember implements [sweep.History].
func (c *Cache) Remember(t sweep.Topic, runs []sweep.Past) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.load()
	c.present[t.ID] = generation{t.Site, time.Now().Unix(), runs}
}

// Save stores the history with what this round has added, unless the code has changed since the sweep began.
func (c *Cache) Save() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.present) == 0 {
		return nil
	}
	if !c.world.isSteady() {
		return ErrUnusable
	}
	all := maps.Clone(c.earlier)
	for id, now := range c.present {
		kept := []generation{now}
		for _, g := range all[id] {
			// What still holds has been recalled, and is in the new generation unless this round has disproved it.
			g.Runs = slices.DeleteFunc(slices.Clone(g.Runs), func(p sweep.Past) bool {
				return g.Site == now.Site && c.holds(p) || p.Footprint.Overlaps(onlyUnknown)
			})
			if len(g.Runs) > 0 && len(kept) < generationsKept {
				kept = append(kept, g)
			}
		}
		all[id] = kept
	}
	maps.DeleteFunc(all, func(_ string, kept []generation) bool { return time.Since(time.Unix(kept[0].Made, 0)) > lifetime })
	c.saved = true
	return c.store.Put(c.historyKey(), pack(c.facts, all))
}

// Forget takes back all that this round has added.
func (c *Cache) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if clear(c.present); c.saved && c.store.Put(c.historyKey(), pack(c.facts, c.earlier)) != nil {
		c.store.Drop(c.historyKey())
	}
}

// redacted returns the unknown fact in place of one whose name holds a secret.
func redacted(f fact) fact {
	if redact.Text(f.Name.Of) != f.Name.Of {
		return unknown
	}
	return f
}
