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
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// Steering is a sweep of the verifier, with fixtures in a folder as its only detector.
type Steering interface {
	// Probe returns the sites that each fixture fires, and the number of sites that are scored.
	Probe(ctx context.Context, fixtures Fixtures) (fired map[string][]string, sites int, err error)
	// Catch tries some sites, and returns the fixture that catches each, if any does.
	Catch(ctx context.Context, fixtures Fixtures, sites []string) (map[string]string, error)
	// Detector returns the table for naysay.toml that uses a corpus. Its paths are absolute.
	Detector(inputs string, valid []string) string
	// Holds reports whether a detector can name a path.
	Holds(path string) bool
}

// Fixtures are some names in a folder.
type Fixtures struct {
	Dir            string
	Refused, Valid []string
}

const fixturePrefix = "forged-"

var (
	extension = regexp.MustCompile(`(?i)(\.tar)?\.\w+$`)
	// ours matches the names that a corpus gives its fixtures and their reasons.
	ours = regexp.MustCompile(`^` + fixturePrefix + `[a-z-]+-[0-9a-f]{12}(\.|$)`)
)

func extensionOf(s *specimen.Specimen) string {
	if s.Form == specimen.Folder {
		return ""
	}
	return extension.FindString(s.Name)
}

func (l *lab) writeCorpus(cases []*examination) {
	// A megabyte of nesting is no fixture to commit.
	candidates := slices.DeleteFunc(l.pool.ranked(), func(c *candidate) bool {
		return slices.ContainsFunc(c.tampers, func(t *tamper.Tamper) bool { return t.Class == tamper.Inflate || t.Size() > 64<<10 })
	})
	all := Fixtures{Dir: filepath.Join(string(l.Scratch), "pool")}
	refused := make([]bool, len(candidates))
	l.each("corpus", len(candidates), func(i int) {
		c := candidates[i]
		c.name = fixturePrefix + c.tampers[0].Class.Name + "-" + c.id + extensionOf(c.subject.Specimen)
		l.withWorker(func(r *worker) {
			refused[i] = c.settle(r, &specimen.Place{In: l.Scratch, Path: filepath.Join(all.Dir, c.name)}) && l.check(c.writeReasons(all.Dir))
		})
	})
	byName := map[string]*candidate{}
	for i, c := range candidates {
		if refused[i] {
			all.Refused, byName[c.name] = append(all.Refused, c.name), c
		}
	}
	if all.Valid = l.layValid(cases, all.Dir); len(all.Refused) == 0 {
		l.check(mutant.Invalidf(mutant.NoEvidence, "the verifier refused no tamper, so there is none for a corpus").
			WithHint("give the verifier its checks first; without --corpus, forge shows what it accepts"))
	}
	if l.err() != nil {
		return
	}
	corpus := &Corpus{Dir: l.Corpus}
	var err error
	if corpus.Fixtures, corpus.Score, err = l.steer(all, plainLies(all.Refused, byName)); err != nil {
		if l.MustSteer {
			l.check(err)
		}
		corpus.Fixtures, corpus.Unsteered = oneOfEachGist(all.Refused, byName), err.Error()
	}
	if slices.Sort(corpus.Fixtures); l.err() != nil {
		return
	}
	dir := l.abs(l.Corpus)
	in := scratch.Dir(dir)
	if !l.check(os.MkdirAll(dir, 0o755)) {
		return
	}
	earlier, _ := os.ReadDir(dir)
	for _, entry := range earlier {
		if name := entry.Name(); ours.MatchString(name) {
			if !strings.HasSuffix(name, ".reason") && !slices.Contains(corpus.Fixtures, name) {
				corpus.Removed = append(corpus.Removed, name)
			}
			l.check(in.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	for _, name := range corpus.Fixtures {
		l.check(errors.Join((&specimen.Place{In: in, Path: filepath.Join(dir, name)}).Lay(byName[name].specimen), byName[name].writeReasons(dir)))
	}
	var valid []string
	for i, c := range cases {
		path := l.abs(c.input.Path)
		if !l.Steering.Holds(path) {
			path = filepath.Join(dir, ".valid", all.Valid[i])
			l.check((&specimen.Place{In: in, Path: path}).Lay(c.subject.Specimen))
		}
		valid = append(valid, path)
	}
	corpus.Detector, l.result.Corpus = l.Steering.Detector(filepath.Join(dir, fixturePrefix), valid), corpus
}

func (l *lab) layValid(cases []*examination, dir string) (names []string) {
	for i, c := range cases {
		names = append(names, fmt.Sprint("valid-", i+1, extensionOf(c.subject.Specimen)))
		l.check((&specimen.Place{In: l.Scratch, Path: filepath.Join(dir, names[i])}).Lay(c.subject.Specimen))
	}
	return names
}

func (c *candidate) writeReasons(dir string) error {
	if len(c.reasons) == 0 {
		return nil
	}
	return atomicfile.Write(filepath.Join(dir, c.name+".reason"), []byte(strings.Join(c.reasons, "\n")+"\n"))
}

// oneOfEachGist is the choice without probes: by what the verifier says, or if that is always the same, by class.
func oneOfEachGist(names []string, byName map[string]*candidate) (chosen []string) {
	const most = 100
	for _, key := range []func(*candidate) string{func(c *candidate) string { return c.gist }, func(c *candidate) string { return c.tampers[0].Shape() }} {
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

// plainLies returns one fixture for each plain shape.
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

// steer chooses fixtures by the sites that they fire, and keeps those that a sweep shows to catch one.
// A site that another masks gets further tries, with the fixtures that fire the least beside it.
// The last try adds the plain lies: a helper that compares fires for every input, so its probe cannot steer.
func (l *lab) steer(all Fixtures, lies []string) (chosen []string, score *mutant.Score, err error) {
	fired, sites, err := l.Steering.Probe(l.ctx, all)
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
		caught, err := l.Steering.Catch(l.ctx, some, slices.Sorted(maps.Keys(open)))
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

// cover returns few fixtures that between them fire every site which any does.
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
