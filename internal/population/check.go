package population

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
)

// maxLockSize is room for about two million sites.
const maxLockSize = 256 << 20

// A loss is one way in which one file's share of the denominator has shrunk.
type loss struct {
	file, summary string
	sites         []string
}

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
		return result, shrank(p.fromDir(config.LockName), losses)
	}
	for _, l := range losses {
		for _, site := range l.sites {
			result.Shrank = append(result.Shrank, l.file+": "+site)
		}
	}
	return result, nil
}

// readLock returns nil, nil if there is no lock.
func (p *Population) readLock() (*lock, error) {
	text, err := p.lockText()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return parseLock(p.fromDir(config.LockName), text)
}

func (p *Population) lockText() (string, error) {
	text, err := config.ReadText(filepath.Join(p.Root, config.LockName), p.fromDir(config.LockName), maxLockSize)
	return string(text), err
}

func (p *Population) compare(pinned *lock) (*mutant.Lock, []loss) {
	now := p.snapshot()
	swept := p.byFile(nil)
	sameBuild := pinned.equal(now.build)
	shared := func(s site) bool {
		before, wasSelected := pinned.operators[s.operator]
		after, isSelected := now.operators[s.operator]
		return !s.declared() && wasSelected && isSelected && before == after
	}
	result := &mutant.Lock{}
	var losses []loss
	for _, file := range sorted(slices.AppendSeq(slices.Collect(maps.Keys(pinned.files)), maps.Keys(now.files))) {
		before := pinned.files[file]
		result.Pinned += len(before)
		// Every run covers the declared mutants. They are counted apart, so that
		// a new site cannot make up for a deleted table.
		declared := filter(before, site.declared)
		result.Compared += len(declared)
		losses = append(losses, lost(p.fromDir(file), "declared mutant", declared, filter(now.files[file], site.declared))...)

		wasPinned := len(before) > len(declared)
		// Under the same build, a file goes dormant only because it was edited,
		// which is one of the quiet ways to lose its sites.
		_, isSwept := swept[file]
		coveredNow := isSwept || p.InScope(file) && (sameBuild || !p.Dormant(file))
		coveredThen := wasPinned || pinned.under(file) && (sameBuild || !slices.Contains(pinned.dormant, file))
		if coveredNow && coveredThen {
			before = filter(before, shared)
			result.Compared += len(before)
			after := filter(now.files[file], shared)
			fewer := lost(p.fromDir(file), "site", before, after)
			if len(fewer) == 0 {
				// New arithmetic must not make up for a deleted refusal.
				fewer = lost(p.fromDir(file), "refusal", filter(before, site.refusal), filter(after, site.refusal))
			}
			losses = append(losses, fewer...)
		}
	}
	return result, losses
}

func (s site) refusal() bool { return mutant.Family(s.operator) == mutant.RefusalFamily }

// lost compares one file's sites. Counts decide, so that rewording a check
// needs no new pin; ids only serve to name what changed.
func lost(file, noun string, before, after []site) []loss {
	var losses []loss
	if len(after) < len(before) {
		summary := fmt.Sprintf("%s, pinned with %d", count(len(after), noun), len(before))
		losses = append(losses, loss{file, summary, missing("gone", before, after)})
	}
	excluded := func(s site) bool { return s.excluded }
	if before, after := filter(before, excluded), filter(after, excluded); len(after) > len(before) {
		summary := fmt.Sprintf("%s, pinned with %d", count(len(after), "excluded site"), len(before))
		losses = append(losses, loss{file, summary, missing("newly excluded", after, before)})
	}
	return losses
}

// missing describes the sites that are not among others.
func missing(label string, sites, others []site) []string {
	known := map[string]bool{}
	for _, s := range others {
		known[s.id] = true
	}
	var lines []string
	for _, s := range sites {
		if !known[s.id] {
			lines = append(lines, label+": "+s.String())
		}
	}
	return lines
}

func shrank(name string, losses []loss) error {
	lines := []string{"there is less to score than " + name + " records"}
	for _, l := range losses {
		lines = append(lines, l.file+": "+l.summary)
		for _, site := range l.sites {
			lines = append(lines, "  "+site)
		}
	}
	return mutant.Invalidf(mutant.PopulationShrank, "%s", strings.Join(lines, "\n")).
		WithHint("if that is intended, run `naysay pin` and commit the lock; --unpinned lets one sweep through")
}
