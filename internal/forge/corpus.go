package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/atomicfile"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A CorpusBuilder helps to choose a corpus. It sweeps the verifier's own source, with a folder of fixtures
// as the only detector.
type CorpusBuilder interface {
	// Probe returns the sites that each fixture fires, and the number of sites that are scored.
	Probe(ctx context.Context, fixtures Fixtures) (fired map[string][]string, sites int, err error)
	// Catch runs the mutants of some sites. It maps each site that was caught to the fixture that caught
	// it.
	Catch(ctx context.Context, fixtures Fixtures, sites []string) (map[string]string, error)
	// Detector returns the [[detector]] table that uses a corpus, for naysay.toml. inputs and valid are
	// absolute paths.
	Detector(inputs string, valid []string) string
	// Holds reports whether path is inside the project, so that a detector can name it.
	Holds(path string) bool
}

// Fixtures names the tampered and the valid inputs in a folder.
type Fixtures struct {
	Dir            string
	Refused, Valid []string
}

const fixturePrefix = "forged-"

var (
	extension = regexp.MustCompile(`(?i)(\.tar)?\.\w+$`)
	// corpusFileName matches the names of a corpus's fixtures and reason files.
	corpusFileName = regexp.MustCompile(`^` + fixturePrefix + `[a-z-]+-[0-9a-f]{12}(\.|$)`)
)

func extensionOf(s *fileset.FileSet) string {
	if s.Form == fileset.Folder {
		return ""
	}
	return extension.FindString(s.Name)
}

func (r *runner) writeCorpus(cases []*inputCase) {
	// Leave out huge tampers: fixtures are meant to be committed.
	candidates := slices.DeleteFunc(r.pool.ranked(), func(c *candidate) bool {
		return slices.ContainsFunc(c.tampers, func(t *tamper.Tamper) bool { return t.Class == tamper.Inflate || t.Size() > 64<<10 })
	})
	all := Fixtures{Dir: filepath.Join(string(r.Scratch), "pool")}
	refused := make([]bool, len(candidates))
	r.each("corpus", len(candidates), func(i int) {
		c := candidates[i]
		c.name = fixturePrefix + c.tampers[0].Class.Name + "-" + c.id + extensionOf(c.original.FileSet)
		r.withWorker(func(w *worker) {
			refused[i] = c.recheck(w, &fileset.Place{In: r.Scratch, Path: filepath.Join(all.Dir, c.name)}) && r.check(c.writeReasons(all.Dir))
		})
	})
	byName := map[string]*candidate{}
	for i, c := range candidates {
		if refused[i] {
			all.Refused, byName[c.name] = append(all.Refused, c.name), c
		}
	}
	if all.Valid = r.putValid(cases, all.Dir); len(all.Refused) == 0 {
		r.check(mutant.Invalidf(mutant.NoEvidence, "the verifier refused no tamper, so there is none for a corpus").
			WithHint("give the verifier its checks first; without --corpus, forge shows what it accepts"))
	}
	if r.err() != nil {
		return
	}
	corpus := &Corpus{Dir: r.Corpus}
	var err error
	if corpus.Fixtures, corpus.Score, err = r.chooseByProbes(all, plainLies(all.Refused, byName)); err != nil {
		if r.MustProbe {
			r.check(err)
		}
		corpus.Fixtures, corpus.NoProbes = chooseByMessage(all.Refused, byName), err.Error()
	}
	if slices.Sort(corpus.Fixtures); r.err() != nil {
		return
	}
	dir := r.abs(r.Corpus)
	in := scratch.Dir(dir)
	if !r.check(os.MkdirAll(dir, 0o755)) {
		return
	}
	earlier, _ := os.ReadDir(dir)
	for _, entry := range earlier {
		if name := entry.Name(); corpusFileName.MatchString(name) {
			if !strings.HasSuffix(name, ".reason") && !slices.Contains(corpus.Fixtures, name) {
				corpus.Removed = append(corpus.Removed, name)
			}
			r.check(in.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	for _, name := range corpus.Fixtures {
		r.check(errors.Join((&fileset.Place{In: in, Path: filepath.Join(dir, name)}).Put(byName[name].files), byName[name].writeReasons(dir)))
	}
	var valid []string
	for i, c := range cases {
		path := r.abs(c.input.Path)
		if !r.CorpusBuilder.Holds(path) {
			path = filepath.Join(dir, ".valid", all.Valid[i])
			r.check((&fileset.Place{In: in, Path: path}).Put(c.original.FileSet))
		}
		valid = append(valid, path)
	}
	corpus.Detector, r.result.Corpus = r.CorpusBuilder.Detector(filepath.Join(dir, fixturePrefix), valid), corpus
}

func (r *runner) putValid(cases []*inputCase, dir string) (names []string) {
	for i, c := range cases {
		names = append(names, fmt.Sprint("valid-", i+1, extensionOf(c.original.FileSet)))
		r.check((&fileset.Place{In: r.Scratch, Path: filepath.Join(dir, names[i])}).Put(c.original.FileSet))
	}
	return names
}

func (c *candidate) writeReasons(dir string) error {
	if len(c.reasons) == 0 {
		return nil
	}
	return atomicfile.Write(filepath.Join(dir, c.name+".reason"), []byte(strings.Join(c.reasons, "\n")+"\n"))
}

// chooseByMessage chooses fixtures without probes: one for each distinct message of the verifier or, if
// its message is always the same, one for each shape of tamper.
func chooseByMessage(names []string, byName map[string]*candidate) (chosen []string) {
	const most = 100
	for _, key := range []func(*candidate) string{func(c *candidate) string { return c.pattern }, func(c *candidate) string { return c.tampers[0].Shape() }} {
		seen := map[string]bool{}
		chosen = slices.DeleteFunc(slices.Clone(names), func(name string) (repeated bool) {
			repeated, seen[key(byName[name])] = seen[key(byName[name])], true
			return repeated
		})
		if len(chosen) > 1 {
			break
		}
	}
	return chosen[:min(len(chosen), most)]
}

// plainLies returns one fixture for each value of candidate.plainShape.
func plainLies(names []string, byName map[string]*candidate) (lies []string) {
	const most = 800
	seen := map[string]bool{}
	for _, name := range names {
		if shape := byName[name].plainShape(); shape != "" && !seen[shape] && len(lies) < most {
			seen[shape], lies = true, append(lies, name)
		}
	}
	return lies
}

// chooseByProbes chooses fixtures by the sites that they fire, and keeps those that catch a mutant.
//
// The first round sweeps with a small set that fires every site. A site may stay uncaught because a later
// check masks it. It gets two more rounds, with the fixtures that fire it and the fewest other sites. The
// last round also adds the plain lies, for a site such as a comparing helper, which fires for every input
// and so gives no clue to which fixture would catch it.
func (r *runner) chooseByProbes(all Fixtures, lies []string) (chosen []string, score *mutant.Score, err error) {
	fired, sites, err := r.CorpusBuilder.Probe(r.ctx, all)
	if err != nil {
		return nil, nil, err
	}
	open := map[string][]string{}
	for _, name := range all.Refused {
		for _, site := range fired[name] {
			open[site] = append(open[site], name)
		}
	}
	score, kept := &mutant.Score{Scored: sites}, map[string]bool{}
	next := cover(all.Refused, fired)
	for tries := 4; len(next) > 0; tries *= 4 {
		some := Fixtures{Dir: all.Dir, Refused: next, Valid: all.Valid[:1]}
		caught, err := r.CorpusBuilder.Catch(r.ctx, some, slices.Sorted(maps.Keys(open)))
		if err != nil {
			return nil, nil, err
		}
		for site, name := range caught {
			delete(open, site)
			kept[name] = true
			score.Caught++
		}
		if next = nil; tries > 16 {
			break
		}
		for site, names := range open {
			names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(some.Refused, name) })
			slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(len(fired[a]), len(fired[b])) })
			open[site], next = names, append(next, names[:min(len(names), tries)]...)
		}
		if tries == 16 && len(open) > 0 {
			next = append(next, lies...)
		}
		next = slices.Compact(slices.Sorted(slices.Values(next)))
	}
	if len(kept) == 0 {
		return nil, nil, errors.New("no tamper catches any of the sites in scope")
	}
	return slices.Collect(maps.Keys(kept)), score, nil
}

// cover greedily chooses a small set of fixtures that fires every site which any fixture fires.
func cover(names []string, fired map[string][]string) (chosen []string) {
	covered := map[string]bool{}
	for {
		best, most := "", 0
		for _, name := range names {
			if fresh := len(slices.DeleteFunc(slices.Clone(fired[name]), func(site string) bool { return covered[site] })); fresh > most {
				best, most = name, fresh
			}
		}
		if most == 0 {
			return chosen
		}
		chosen = append(chosen, best)
		for _, site := range fired[best] {
			covered[site] = true
		}
	}
}
