package cache

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/sandbox/policy"
	"github.com/naysay/naysay/internal/trial"
)

// A reading is a path as the processes of one mirror spelled it.
type reading struct {
	kind         kind
	mirror, path string
}

// Trace is a [trial.Tracer].
func (c *Cache) Trace(s trial.Suite, tr trial.Trial, reads policy.Reads, used trial.Used) trial.Footprint {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.load()
	outlined, isOutlined := s.(lang.Outlined)
	f := c.ofReads(tr, reads, func(path string) bool { return isOutlined && outlined.Accounts(path) })
	if reads.Launched || !isOutlined {
		for _, compiled := range c.Units.Compiled() {
			f.Add(c.number(name{unit, compiled}))
		}
	}
	if reads.Launched || !used.KnowsVariables {
		f.Add(c.number(name{Kind: environment}))
	}
	for _, read := range used.Variables {
		f.Add(c.number(name{variable, read}))
	}
	if c.byBox[tr.Box] = c.byBox[tr.Box].Union(f); used.Served {
		f = slices.Clone(c.byBox[tr.Box])
	}
	for _, entered := range used.Units {
		f.Add(c.number(name{unit, entered}))
	}
	f = f.Union(c.common)
	c.used = c.used.Union(f)
	return f
}

func (c *Cache) traceBuild(in trial.Trial, reads policy.Reads) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.load()
	c.common = c.common.Union(c.ofReads(in, reads, func(string) bool { return false }))
	c.common.Add(c.number(name{Kind: environment}))
}

// ofReads returns the facts about what some processes read. It leaves out the code that accounts holds for.
func (c *Cache) ofReads(tr trial.Trial, reads policy.Reads, accounts func(path string) bool) (f trial.Footprint) {
	if !reads.Complete {
		f.Add(c.numbers[unknown])
	}
	for k, paths := range map[kind][]string{file: reads.Paths, listing: reads.Listed} {
		for _, path := range paths {
			if path = trimDots(path); fspath.Within(tr.TempDir, path) && tr.TempDir != "" && !strings.Contains(path, "..") {
				continue
			}
			r := reading{k, tr.Mirror, path}
			found, known := c.byPath[r]
			if !known {
				if origin, ours := tr.Origin(path); ours {
					found = c.factsAbout(k, origin, tr.Surrounds(path))
				}
				c.byPath[r] = found
			}
			if found.code != "" && accounts(found.code) {
				continue
			}
			// The test files of a folder are data if the suite does not run them, or may read one as text.
			if len(found.tests) > 0 && !slices.ContainsFunc(found.tests, func(test string) bool { return !accounts(test) }) {
				f.Add(found.withoutTests)
				continue
			}
			for _, n := range found.numbers {
				f.Add(n)
			}
		}
	}
	return f
}

// trimDots takes out of a path what makes no difference, even after a link.
func trimDots(path string) string {
	if strings.Contains(path, "..") {
		return path
	}
	return filepath.Clean(path)
}

// pathFacts are the facts about one path. code is set if that is a file of the subjects' Code.
type pathFacts struct {
	numbers []int
	code    string
	// tests has the test files in a folder that was listed, and withoutTests the fact that leaves them out.
	tests        []string
	withoutTests int
}

// factsAbout takes one of the user's paths. nearby says that the tests reached it from the project's own folder, so
// that in another checkout they would look at the same distance from that.
func (c *Cache) factsAbout(k kind, path string, nearby bool) (found pathFacts) {
	w, clean := c.world, filepath.Clean(path)
	ignores := func(in lang.Inputs) bool { return in.Ignores != nil && in.Ignores(clean) }
	top, _, inRepository := strings.Cut(clean, "/.git/")
	switch {
	case slices.ContainsFunc(w.Inputs, ignores), fspath.Within(c.store.Dir, clean), fspath.Within("/dev", clean) && !fspath.Within("/dev/shm", clean):
		return found
	case fspath.Within(clean, w.Root) && k == file, fspath.Within(clean, w.Scratch) && clean != w.Root, clean == os.TempDir():
		return found // where the project lies does not count, and other programs change a temporary folder all the time
	case inRepository:
		k, path = repository, top+"/.git"
	case filepath.Base(clean) == ".git":
		return found
	}
	of := w.nameOf(path)
	if nearby && !fspath.Within(w.Root, path) || k == repository && fspath.Within(top, w.Root) {
		of = "./" + fspath.Relative(w.Root, path)
	}
	found.numbers = []int{c.number(name{k, of})}
	for _, mentioned := range w.mentions[path] {
		found.numbers = append(found.numbers, c.number(name{variable, mentioned}))
	}
	// Nobody can see which variables a native extension reads.
	if extension := filepath.Ext(path); (extension == ".so" || extension == ".node") && fspath.Exists(path) {
		found.numbers = append(found.numbers, c.number(name{Kind: environment}))
	}
	if k == file && w.code[clean] {
		found.code = clean
	}
	if k == listing && w.testFiles[clean] != nil {
		found.tests, found.withoutTests = w.testFiles[clean], c.number(name{testListing, of})
	}
	return found
}
