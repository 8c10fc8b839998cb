package lang

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"sync"

	"github.com/naysay/naysay/internal/sandbox/policy"
	"github.com/naysay/naysay/internal/trial"
)

// Units divide a project's code for the cache. A unit is a function, or all of a file or a package that lies
// outside its functions. It has a name that lasts from edit to edit, and a digest that changes with what it does, but
// not with comments or layout. Parts define them in Build, and each suite says which ones a run used.
//
// The methods may be called from many goroutines.
type Units struct {
	// OnBuild gets what a build step has read in the sandbox. Every later run depends on that.
	OnBuild func(in trial.Trial, reads policy.Reads)

	mu       sync.Mutex
	digests  map[string]string
	spans    map[string][]span
	compiled []string
}

// A span is where a unit lies in a file.
type span struct {
	start, end int
	unit       string
}

// An Outlined suite is one whose runs name the units that they use. For any other, each file that a run reads
// counts as a whole.
type Outlined interface {
	// Accounts reports whether the units stand for a file, so that reading it adds nothing. They do not if
	// the tests may read it as text.
	Accounts(path string) bool
}

// Digest returns a hash of some values, such as strings and lists of them.
func Digest(values ...any) string {
	h := sha256.New()
	for _, value := range values {
		fmt.Fprintf(h, "%q\n", value)
	}
	return string(h.Sum(nil)[:16])
}

// Define sets a unit's digest, and returns its name.
func (u *Units) Define(name, digest string) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.digests == nil {
		u.digests = map[string]string{}
	}
	u.digests[name] = digest
	return name
}

// DigestOf returns a unit's digest, or "" if there is no such unit.
func (u *Units) DigestOf(name string) string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.digests[name]
}

// Place says where a unit lies. Of two that hold a mutant, the one that was placed first counts.
func (u *Units) Place(unit, path string, start, end int) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.spans == nil {
		u.spans = map[string][]span{}
	}
	u.spans[path] = append(u.spans[path], span{start, end, unit})
}

// AddCompiled adds a unit of code that a child process may run without reading its source.
func (u *Units) AddCompiled(unit string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.compiled = append(u.compiled, unit)
}

// Compiled returns those units.
func (u *Units) Compiled() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.compiled
}

// site identifies a mutant's edit within its unit, wherever in the file that unit has moved.
func (s *Stage) site(i int) string {
	m, u := s.Mutants[i], s.Units
	u.mu.Lock()
	spans := u.spans[s.PathOf(i)]
	u.mu.Unlock()
	for _, in := range spans {
		if in.start <= m.Start && m.End <= in.end {
			read, _ := s.contents.LoadOrStore(m.File, sync.OnceValues(func() ([]byte, error) { return os.ReadFile(s.PathOf(i)) }))
			if content, _ := read.(func() ([]byte, error))(); len(content) >= m.End {
				return Digest(in.unit, u.DigestOf(in.unit), m.Original, m.Replacement, fmt.Sprint(bytes.Count(content[in.start:m.End], []byte(m.Original))))
			}
		}
	}
	return Digest(fmt.Sprint(m.Start), m.Original, m.Replacement)
}
