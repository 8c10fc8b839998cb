package population

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/usage"
)

// A record holds the ids of the mutants that are known to be uncaught. An empty record says that all were
// caught, and a nil one that the lock has no ratchet.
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

// Ratchet returns a function that reports whether the lock records a mutant as uncaught. The error is a
// *usage.Error if the lock has no such record.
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
	uncaught := p.allowedBy(pinned)
	if p.Base == nil {
		return func(id string) bool { return uncaught[id] }, nil
	}
	// A change cannot pin its own gaps as known.
	before, err := p.baseLock()
	knownBefore := p.allowedBy(cmp.Or(before, &lock{}))
	if before == nil || !before.ratchet {
		// The change introduces the ratchet. Declared mutants are judged even if it does not touch them, so
		// those that the merge base had may be marked.
		for _, m := range p.Declared {
			knownBefore[m.ID] = p.Base.declared(m.ID)
		}
	}
	return func(id string) bool { return uncaught[id] && knownBefore[id] }, err
}

// allowedBy returns the mutants whose gaps a lock allows: those that it marks, and all of the operators that are
// newer than it is.
func (p *Population) allowedBy(pinned *lock) record {
	allowed, newer := p.carry(pinned), p.newerThan(pinned)
	for _, m := range p.Mutants {
		if pinned.ratchet && slices.Contains(newer, m.Operator) {
			allowed[m.ID] = true
		}
	}
	return allowed
}

// carry returns a lock's record under today's ids. A gap that was moved or reworded stays known, and one that was edited does not.
func (p *Population) carry(pinned *lock) record {
	swept := p.byFile(nil)
	// A pinned site in a file outside this sweep is probably still there, so it is not paired with a site in
	// the sweep.
	then := pinned.sites(func(file string, s site) bool {
		_, isSwept := swept[file]
		return isSwept || s.declared() || !fspath.Exists(filepath.Join(p.Root, file)) && !p.absent(file)
	})
	uncaught := record{}
	for _, pair := range p.pairUp(then, p.snapshot().sites(func(string, site) bool { return true })).pairs {
		uncaught[pair.now.id] = pair.then.uncaught && !pair.edited
	}
	return uncaught
}

// formerRecord returns the ratchet's marks in the lock that a pin is about to replace. It reads even a damaged
// lock, line by line, because pinning again is how a merge conflict is settled. A mark that is missed only
// makes the ratchet stricter.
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
	if pinned, _ := p.readLock(); pinned != nil && pinned.ratchet {
		return p.carry(pinned)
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
