package population

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/mutant"
)

// declaredRevision is the revision of the operator for declared mutants. It never changes, since the config
// and not naysay decides which there are.
const declaredRevision = 1

// Pin writes the selected and the declared sites to naysay.lock, and returns
// the lock's absolute path. Of what the lock held, only the record of uncaught
// mutants stays, for the sites that are pinned again, and the entries of the files that a sparse
// checkout leaves out. Call Exclude and Declare first.
func (p *Population) Pin() (path string, sites int, err error) {
	return p.pin(p.formerRecord())
}

// pin writes the lock. It marks the uncaught mutants for the ratchet, unless uncaught is nil.
func (p *Population) pin(uncaught record) (path string, sites int, err error) {
	sites = len(p.pinnable())
	if sites == 0 {
		return "", 0, mutant.Invalidf(mutant.NoMutants, "there is no site to pin, and an empty lock would notice nothing").
			WithHint("check the patterns and --ops")
	}
	l := p.snapshot()
	l.dormant = p.dormantFiles(l.roots)
	l.setRecord(uncaught)
	if err := p.keepAbsent(l); err != nil {
		return "", 0, err
	}
	path = filepath.Join(p.Root, config.LockName)
	if err := atomicfile.Write(path, l.bytes()); err != nil {
		return "", 0, fmt.Errorf("cannot write %s: %w", p.fromDir(config.LockName), err)
	}
	return path, sites, nil
}

func (p *Population) pinnable() []*mutant.Mutant { return append(p.Selected(), p.Declared...) }

// snapshot returns this run's sites as a lock, without the list of unbuilt files and without the ratchet's
// marks.
func (p *Population) snapshot() *lock { return p.sitesOf(p.pinnable()) }

func (p *Population) sitesOf(mutants []*mutant.Mutant) *lock {
	l := &lock{
		patterns:  sorted(p.Scope.Patterns),
		roots:     sorted(p.Roots),
		operators: map[string]int{},
		build:     build{tags: sorted(p.Scope.Tags), os: p.Scope.OS, arch: p.Scope.Arch},
		files:     map[string][]site{},
	}
	if len(l.roots) == 0 {
		l.roots = []string{"./..."}
	}
	for _, operator := range p.Scope.Operators {
		l.operators[operator.Name] = operator.Revision
	}
	if len(p.Declared) > 0 {
		l.operators[mutant.DeclaredOperator] = declaredRevision
	}
	for file, mutants := range p.byFile(mutants) {
		for _, m := range mutants {
			l.files[file] = append(l.files[file], site{
				id: m.ID, operator: m.Operator, function: cmp.Or(m.Invariant, m.Function),
				text: short(m.Original), guard: cut(strings.Trim(m.Context+"; "+m.Guard, "; "), 200), excluded: m.Status == mutant.Excluded,
			})
		}
		// Sites are not sorted by position, so that moving code leaves the lock as it is.
		slices.SortFunc(l.files[file], func(a, b site) int {
			return cmp.Or(cmp.Compare(a.function, b.function), cmp.Compare(a.operator, b.operator), cmp.Compare(a.id, b.id))
		})
	}
	return l
}

// dormantFiles finds the source files under roots that this build leaves out, for the lock. A folder that
// cannot be listed is no error: its files will count as new later, which is the stricter reading.
func (p *Population) dormantFiles(roots []string) []string {
	extensions := map[string]bool{}
	for _, file := range p.Files {
		extensions[path.Ext(file)] = true
	}
	swept := p.byFile(nil)
	var dormant []string
	for _, root := range roots {
		folder, tree := splitRoot(root)
		_ = fs.WalkDir(os.DirFS(filepath.Join(p.Root, folder)), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() && name != "." && (!tree || strings.HasPrefix(entry.Name(), ".")) {
				return fs.SkipDir
			}
			file := path.Join(folder, name)
			if _, ok := swept[file]; !ok && !entry.IsDir() && extensions[path.Ext(file)] && p.InScope(file) && p.Dormant(file) {
				dormant = append(dormant, file)
			}
			return nil
		})
	}
	return sorted(dormant)
}

func sorted(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
