package population

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
)

// A Base is the project at the merge base of a change.
type Base struct {
	// Root is the absolute folder of its config and its lock, in a copy.
	Root string
	// InWorkTree turns a path in that copy into the one in the user's tree. It follows no file that was renamed.
	InWorkTree func(path string) string
	// Sites has the population of the files that the change touches, as it was, with its exclusions marked. It may be nil.
	Sites *Population
}

func (b *Base) declared(id string) bool {
	return b.Sites != nil && slices.ContainsFunc(b.Sites.Declared, func(m *mutant.Mutant) bool { return m.ID == id })
}

// baseLock returns the merge base's lock with paths from today's root, or nil, nil if there is none.
func (p *Population) baseLock() (*lock, error) {
	if p.Base == nil {
		return nil, nil
	}
	name := "the merge base's " + config.LockName
	text, err := textfile.Read(filepath.Join(p.Base.Root, config.LockName), name, maxLockSize)
	var pinned *lock
	if err == nil {
		pinned, err = parseLock(name, string(text))
	}
	// An unreadable lock counts as absent if the change has a lock, so that a change can repair it. A
	// change that only deletes it gets the error.
	if errors.Is(err, fs.ErrNotExist) || err != nil && p.hasLock() {
		return nil, nil
	}
	if err == nil {
		p.addGuards(p.rebase(pinned))
	}
	return pinned, err
}

func (p *Population) rebase(l *lock) *lock {
	move := func(file string) string {
		return fspath.Relative(p.Root, p.Base.InWorkTree(filepath.Join(p.Base.Root, file)))
	}
	files := map[string][]site{}
	for file, sites := range l.files {
		files[move(file)] = sites
	}
	l.files = files
	for _, paths := range [][]string{l.roots, l.dormant} {
		for i := range paths {
			paths[i] = move(paths[i])
		}
	}
	return l
}

// addGuards takes from the merge base's source the guards that a lock does not record.
func (p *Population) addGuards(l *lock) {
	if p.Base == nil || p.Base.Sites == nil {
		return
	}
	guards := map[string]string{}
	for _, sites := range p.Base.Sites.snapshot().files {
		for _, s := range sites {
			guards[s.id] = s.guard
		}
	}
	for _, sites := range l.files {
		for i, s := range sites {
			sites[i].guard = cmp.Or(s.guard, guards[s.id])
		}
	}
}

// Loosened lists the checks that a change removes, the sites that it excludes, and what it takes out of the
// lock. touched says which files, by their paths from the root, Base.Sites was made of, or are new.
func (p *Population) Loosened(touched func(file string) bool) (all []mutant.Loosening, excluded []string) {
	var then []*placed
	if p.Base != nil && p.Base.Sites != nil {
		then = p.rebase(p.Base.Sites.snapshot()).sites(func(string, site) bool { return true })
	}
	m := p.pairUp(then, p.snapshot().sites(func(file string, s site) bool { return s.declared() || touched(file) }))
	for _, s := range m.gone {
		if s.check() || mutant.Family(s.operator) == "auth" {
			all = append(all, mutant.Loosenf(mutant.GuardRemoved, "%s: %s", p.fromDir(s.file), s.describe()))
		}
	}
	byID := map[string]*mutant.Mutant{}
	for _, m := range p.Mutants {
		byID[m.ID] = m
	}
	for _, s := range m.newlyExcluded() {
		if slices.Contains(m.new, s) && p.Base != nil && p.Base.Sites != nil && p.Base.Sites.inExcludedFolder(s.file) {
			continue // the folder was left out before the change
		}
		excluded = append(excluded, s.id)
		all = append(all, mutant.Loosenf(mutant.ExclusionAdded, "%s: %s; the reason: %s", byID[s.id].Place(), s.describe(), byID[s.id].Reason))
	}
	return append(all, p.lockLoosened()...), excluded
}

func (s site) describe() string {
	text := s.text
	switch {
	case s.declared():
		return fmt.Sprintf("the mutant of %q that was declared for %q", s.text, s.function)
	case s.guard != "":
		text = short(s.guard) + " … " + text
	}
	if s.function != "" {
		text += " (in " + s.function + ")"
	}
	return text
}

func (p *Population) lockLoosened() (all []mutant.Loosening) {
	before, _ := p.baseLock() // CheckLock refuses a damaged one
	now, _ := p.readLock()
	lowered := func(format string, args ...any) {
		all = append(all, mutant.Loosenf(mutant.SettingLowered, "%s %s", p.fromDir(config.LockName), fmt.Sprintf(format, args...)))
	}
	switch {
	case before == nil || now == nil:
		return nil
	case !p.hasLock():
		lowered("is deleted; the merge base's still applies to this change")
		return all
	}
	everything := func(string, site) bool { return true }
	m := p.pairUp(before.sites(everything), now.sites(everything))
	if len(m.gone) > 0 {
		lowered("no longer pins %s", plural.Count(len(m.gone), "site"))
	}
	added := len(filter(m.new, func(s *placed) bool { return s.uncaught && !slices.Contains(p.newerThan(before), s.operator) })) +
		len(filter(m.pairs, func(p pair) bool { return p.now.uncaught && (p.edited || !p.then.uncaught) }))
	if added > 0 && before.ratchet {
		lowered("marks %s more as uncaught; for this change, only the merge base's marks count", plural.Count(added, "mutant"))
	}
	return all
}
