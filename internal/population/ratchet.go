package population

import (
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/usage"
)

// A record holds the ids of the mutants that are known to be uncaught. An
// empty one says that all were caught; nil, that nobody has looked.
type record map[string]bool

// PinUncaught is Pin after a sweep: it also records which mutants count
// against the score, in place of any earlier record.
func (p *Population) PinUncaught() (path string, sites int, err error) {
	uncaught := record{}
	for _, m := range p.pinnable() {
		uncaught[m.ID] = m.Status.Against()
	}
	return p.pin(uncaught)
}

// Ratchet returns the test for whether the lock records a mutant as uncaught.
// It is a *usage.Error if there is no such record.
func (p *Population) Ratchet() (known func(id string) bool, err error) {
	const hint = "run `naysay pin --uncaught` and commit the lock"
	name := p.fromDir(config.LockName)
	pinned, err := p.readLock()
	switch {
	case err != nil:
		return nil, err
	case pinned == nil:
		return nil, usage.Errorf("--ratchet needs %s, and there is none", name).WithHint(hint)
	case !pinned.ratchet:
		return nil, usage.Errorf("--ratchet needs a record of the uncaught mutants, and %s has none", name).WithHint(hint)
	}
	uncaught := record{}
	for _, sites := range pinned.files {
		for _, s := range filter(sites, func(s site) bool { return s.uncaught }) {
			uncaught[s.id] = true
		}
	}
	return func(id string) bool { return uncaught[id] }, nil
}

// formerRecord returns the record of the lock that a pin is about to replace.
// It passes over damage, because pinning is how a merge conflict is settled,
// and a mark that is missed only makes the ratchet stricter.
func (p *Population) formerRecord() record {
	text, _ := p.lockText()
	var uncaught record
	for line := range strings.SplitSeq(text, "\n") {
		all, _ := words(line)
		marks := 1 + arity["site"]
		switch {
		case uncaught == nil && slices.Equal(all, []string{"ratchet"}):
			uncaught = record{}
		case uncaught != nil && len(all) > marks && all[0] == "site" && slices.Contains(all[marks:], "uncaught"):
			uncaught[all[1]] = true
		}
	}
	return uncaught
}

func (l *lock) setRecord(uncaught record) {
	l.ratchet = uncaught != nil
	for _, sites := range l.files {
		for i := range sites {
			sites[i].uncaught = uncaught[sites[i].id]
		}
	}
}
