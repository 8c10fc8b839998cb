package population

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/mutant"
)

// maxLockSize is room for about two million sites.
const maxLockSize = 256 << 20

// CheckLock compares the population with naysay.lock, as far as both cover the
// same ground, and returns nil, nil if there is no lock. With unpinned, what
// has shrunk is listed instead of refused. Call Exclude and Declare first.
func (p *Population) CheckLock(unpinned bool) (*mutant.Lock, error) {
	pinned, err := p.readLock()
	if pinned == nil {
		return nil, err
	}
	result, losses := p.compare(pinned)
	if len(losses) > 0 && !unpinned {
		name := p.fromDir(config.LockName)
		if !p.hasLock() {
			name = "the merge base's " + name + ", which this change deletes,"
		}
		return result, mutant.Invalidf(mutant.PopulationShrank, "there is less to score than %s records\n%s", name, strings.Join(losses, "\n")).
			WithHint("if that is intended, run `naysay pin` and commit the lock; --unpinned lets one sweep through")
	}
	result.Shrank = losses
	return result, nil
}

// readLock returns the project's lock or else the merge base's, and nil, nil if there is neither.
func (p *Population) readLock() (*lock, error) {
	text, err := p.lockText()
	if errors.Is(err, fs.ErrNotExist) {
		return p.baseLock()
	}
	if err != nil {
		return nil, err
	}
	pinned, err := parseLock(p.fromDir(config.LockName), text)
	if err == nil {
		p.addGuards(pinned)
	}
	return pinned, err
}

func (p *Population) hasLock() bool { return fspath.Exists(filepath.Join(p.Root, config.LockName)) }

func (p *Population) lockText() (string, error) {
	text, err := textfile.Read(filepath.Join(p.Root, config.LockName), p.fromDir(config.LockName), maxLockSize)
	return string(text), err
}

// compare returns a line for each way in which the denominator has shrunk.
func (p *Population) compare(pinned *lock) (result *mutant.Lock, losses []string) {
	now, swept := p.snapshot(), p.byFile(nil)
	sameBuild := pinned.equal(now.build)
	shared := func(s site) bool {
		before, wasSelected := pinned.operators[s.operator]
		after, isSelected := now.operators[s.operator]
		return wasSelected && isSelected && before == after
	}
	// Shell, SQL and a rule's files are in a whole sweep only while the config names them, or with --lang.
	named := p.Whole && slices.Equal(pinned.patterns, now.patterns) && slices.ContainsFunc(slices.Collect(maps.Keys(pinned.files)), p.Under)
	coveredNow := func(file string) bool {
		// Under the same build, a file goes dormant only because it was edited,
		// which is one of the quiet ways to lose its sites.
		_, isSwept := swept[file]
		return isSwept || (p.InScope(file) || named || p.Under(file) && !slices.Contains(pinned.roots, file)) && (sameBuild || !p.Dormant(file))
	}
	coveredThen := func(file string) bool {
		borrowed := p.Borrowed != nil && p.Borrowed(file)
		return len(pinned.files[file]) > len(filter(pinned.files[file], site.declared)) ||
			pinned.under(file) && !borrowed && (sameBuild || !slices.Contains(pinned.dormant, file))
	}
	covered := map[string]bool{}
	result = &mutant.Lock{}
	for file, sites := range pinned.files {
		result.Pinned, covered[file] = result.Pinned+len(sites), coveredNow(file) && !p.absent(file)
	}
	// Every run covers the declared mutants.
	then := pinned.sites(func(file string, s site) bool { return s.declared() || shared(s) && covered[file] })
	m := p.pairUp(then, now.sites(func(_ string, s site) bool { return s.declared() || shared(s) }))
	if result.Compared, result.Lacks = len(then), p.newerThan(pinned); len(result.Lacks) > 0 {
		// Such a lock may also pin sites that are no longer mutated.
		retired := p.sitesOf(filter(p.Mutants, func(m *mutant.Mutant) bool { return m.Retired }))
		m.gone = p.pairUp(m.gone, retired.sites(func(string, site) bool { return true })).gone
	}
	for _, s := range m.gone {
		label := "gone"
		if _, isSwept := swept[s.file]; !isSwept && !s.declared() && fspath.Exists(filepath.Join(p.Root, s.file)) {
			label = "no longer swept"
		}
		losses = append(losses, fmt.Sprintf("%s: %s: %s", p.fromDir(s.file), label, s))
	}
	for _, s := range m.newlyExcluded() {
		if coveredThen(s.file) && !(slices.Contains(m.new, s) && p.inExcludedFolder(s.file)) {
			losses = append(losses, fmt.Sprintf("%s: newly excluded: %s", p.fromDir(s.file), s))
		}
	}
	return result, losses
}

// newlyExcluded returns today's excluded sites that were not so before, or are new.
func (m *pairing) newlyExcluded() []*placed {
	sites := slices.Clone(m.new)
	for _, pair := range m.pairs {
		if !pair.then.excluded {
			sites = append(sites, pair.now)
		}
	}
	sites = filter(sites, func(s *placed) bool { return s.excluded })
	return slices.SortedFunc(slices.Values(sites), func(a, b *placed) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.id, b.id)) })
}

// newerThan returns the selected operators that did not exist when a lock was written.
func (p *Population) newerThan(l *lock) (names []string) {
	pinned := slices.Collect(maps.Keys(l.operators))
	if slices.ContainsFunc(pinned, mutant.IsLater) {
		return nil
	}
	for _, o := range p.Scope.Operators {
		if mutant.IsLater(o.Name) && slices.ContainsFunc(pinned, func(name string) bool { return mutant.Family(name) == mutant.Family(o.Name) }) {
			names = append(names, o.Name)
		}
	}
	return names
}
