package fix

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/fix/patch"
	"github.com/naysay/naysay/internal/fix/spoil"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/seed"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/trial"
)

// The limits keep a search within a few times the sweep's time.
const (
	// These bound the probe tests of each round.
	seedsPerGap, fewestSeeds, mostSeeds = 40, 400, 1500
	fewestVariants, mostVariants        = 1000, 6000
	// seedsPerFunction is how many seeds are spoiled for the sake of one function.
	seedsPerFunction = 4
	// triesPerGap is how many variants run again without a check.
	triesPerGap = 40
	// secondsPerSeed is how long all variants of a slow seed may take.
	secondsPerSeed = 2.0
)

// A search looks for inputs that show the gaps in one subject.
type search struct {
	*draft
	writer seed.Writer
	gaps   []*Gap
	// functions has the function that each gap lies in, by the mutant's id.
	functions map[string]place
	sources   map[string]string
	files     []string
	seeds     []*seed.Seed
	// valid has the unchanged run of each seed that the code accepts.
	valid map[*seed.Seed]*probed
	// refused has the variants of each seed that the code does not accept.
	refused map[*seed.Seed][]*seed.Variant
	// findings has, for each gap, the variants that go differently without its check, best first.
	findings map[*Gap][]finding
}

// A place is a function.
type place struct{ file, function string }

// Search sets the Input and the WeakTest of the gaps for which it finds one. It writes no test.
func (p *Project) Search(ctx context.Context, s *session.Session, gaps []*Gap) error {
	for _, file := range p.Swept.Files {
		if content, _ := os.ReadFile(filepath.Join(p.Dir, file.Path)); mutant.FileOf(file.Path, content) != file {
			return mutant.Invalidf(mutant.SourceChanged, "%s has changed since the sweep", file.Path).WithHint("sweep again")
		}
	}
	d, err := p.newDraft(ctx, s)
	if err == nil {
		_, err = d.search(ctx, s, gaps)
	}
	return err
}

// search searches each subject that can have tests written. s has found the mutants of the project itself.
func (d *draft) search(ctx context.Context, s *session.Session, gaps []*Gap) (all []*search, _ error) {
	s.Stopwatch.Phase("searching")
	files, err := patch.List(ctx, s.Procs, d.Top)
	if err != nil {
		return nil, err
	}
	leaveOpen(gaps, NotSearched, "the search knows only Go and Python")
	for _, subject := range s.Project.Subjects {
		own := slices.DeleteFunc(slices.Clone(gaps), func(g *Gap) bool {
			path := filepath.Join(d.Dir, g.File)
			return g.Reason != NotSearched || !fspath.Within(subject.Root, path) || subject.Role(path) != lang.Code
		})
		if subject.TestWriter == nil || len(own) == 0 {
			continue
		}
		one := &search{
			draft: d, writer: subject.TestWriter(), gaps: own, files: files,
			functions: map[string]place{}, sources: map[string]string{}, valid: map[*seed.Seed]*probed{}, findings: map[*Gap][]finding{},
			refused: map[*seed.Seed][]*seed.Variant{},
		}
		for _, g := range own {
			one.functions[g.ID] = placeOf(g.Mutant, s.Population.Mutants)
		}
		if err := one.run(ctx); ctx.Err() != nil {
			leaveOpen(own, NeverReached, stoppedEarly)
			return nil, context.Cause(ctx)
		} else if err != nil {
			// The tests that the search makes up may break in ways that the project's own do not. An agent can still try.
			invalid := mutant.AsInvalid(err)
			leaveOpen(own, SearchFailed, strings.TrimSpace("the search failed: "+invalid.Detail+"\n"+invalid.Output))
			continue
		}
		all = append(all, one)
	}
	return all, nil
}

// placeOf returns a mutant's function. That of a declared mutant is taken from the nearest site above it.
func placeOf(m *mutant.Mutant, all []*mutant.Mutant) place {
	p := place{m.File, m.Function}
	for _, other := range all {
		if m.Function == "" && other.File == m.File && (other.Line <= m.LastLine() || p.function == "") {
			p.function = other.Function
		}
	}
	return p
}

func (s *search) source(file string) string {
	if _, read := s.sources[file]; !read {
		content, _ := os.ReadFile(filepath.Join(s.Dir, file))
		s.sources[file] = string(content)
	}
	return s.sources[file]
}

func (s *search) mutants() (all []*mutant.Mutant) {
	for _, g := range s.gaps {
		all = append(all, g.Mutant)
	}
	return all
}

func (s *search) run(ctx context.Context) (err error) {
	mutants := s.mutants()
	leaveOpen(s.gaps, NoInput, "no test makes a valid call that gets near this check")
	if s.seeds, err = s.writer.Seeds(ctx, mutants); err != nil || len(s.seeds) == 0 {
		return err
	}
	s.seeds = spread(s.seeds, min(max(seedsPerGap*len(s.gaps), fewestSeeds), mostSeeds))
	var unchanged []*seed.Variant
	for _, one := range s.seeds {
		unchanged = append(unchanged, one.Unchanged())
	}
	// The other mutants of the same functions show which way each seed goes through them.
	neighbours := func(in *session.Session) []*mutant.Mutant {
		return slices.Concat(mutants, slices.DeleteFunc(slices.Clone(in.Population.Mutants), func(m *mutant.Mutant) bool {
			return m.Retired || mutant.Family(m.Operator) == "arith" ||
				slices.ContainsFunc(s.gaps, func(g *Gap) bool { return g.ID == m.ID }) ||
				!slices.ContainsFunc(s.gaps, func(g *Gap) bool { return s.functions[g.ID] == place{m.File, m.Function} })
		}))
	}
	var calls []*probed
	if err := s.withProbes(ctx, s.writer, unchanged, neighbours, func(p *prober) (err error) {
		if calls, err = p.all(ctx, unchanged); err != nil {
			return err
		}
		calls = slices.DeleteFunc(calls, func(call *probed) bool { return call.Foreign })
		return s.compare(ctx, p, calls, s.noteWeakTest)
	}); err != nil {
		return err
	}
	variants := s.variants(s.chooseSeeds(calls))
	if len(variants) == 0 {
		return nil
	}
	return s.withProbes(ctx, s.writer, variants, func(*session.Session) []*mutant.Mutant { return mutants }, func(p *prober) error {
		spoiled, err := p.all(ctx, variants)
		if err != nil {
			return err
		}
		for _, call := range spoiled {
			if call.Ending != seed.Accepted {
				s.refused[call.Seed] = append(s.refused[call.Seed], call.Variant)
				spoil.Reword(call.Variant, call.Message, s.valid[call.Seed].Parameters)
			}
		}
		return s.compare(ctx, p, spoiled, s.noteInput)
	})
}

// spread keeps some seeds, taking one of every call before a second of any.
func spread(seeds []*seed.Seed, limit int) []*seed.Seed {
	type site struct {
		file string
		line int
	}
	rank, seen, callees := map[*seed.Seed]int{}, map[site]int{}, map[string]int{}
	for _, s := range seeds {
		at := site{s.From, s.Line}
		if seen[at] == 0 {
			callees[s.Callee]++
		}
		rank[s] = seen[at] + callees[s.Callee]/8
		seen[at]++
	}
	slices.SortStableFunc(seeds, func(a, b *seed.Seed) int { return rank[a] - rank[b] })
	return seeds[:min(len(seeds), limit)]
}

// isDirect reports whether a seed calls the very function that holds a gap.
func (s *search) isDirect(one *seed.Seed, g *Gap) bool {
	function := strings.TrimSuffix(s.functions[g.ID].function, ".__init__")
	return function[strings.LastIndexByte(function, '.')+1:] == one.Callee
}

// weight is higher for a variant that makes a worse test of a gap.
func (s *search) weight(v *seed.Variant, g *Gap) int {
	weight := 3*v.Cost + v.Seed.Oddness + len(v.Own)
	for _, step := range v.Steps {
		weight += 1 + len(step.Text)/100 + len(step.Parts)/2
	}
	// The new test goes after the old one, so that should be about the same thing.
	for _, about := range []string{v.Seed.Callee, g.Mutant.Guard} {
		if !slices.ContainsFunc(seed.Words(about), func(word string) bool {
			return len(word) > 2 && strings.Contains(strings.ToLower(v.Seed.Test), strings.ToLower(word))
		}) {
			weight += 2
		}
	}
	if !s.isDirect(v.Seed, g) {
		weight += 6
	}
	// A test belongs in the file that is named after the code's.
	for _, word := range seed.Words(strings.TrimSuffix(filepath.Base(v.Seed.File), filepath.Ext(g.File))) {
		if word == "test" || slices.Contains(seed.Words(g.File), word) {
			continue
		}
		// One that is named after no file of the code has a purpose of its own.
		if weight += 2; !slices.ContainsFunc(s.Swept.Files, func(f mutant.File) bool { return strings.Contains(f.Path, word) }) {
			weight += 6
		}
	}
	return weight
}

// chooseSeeds returns a few valid calls for each function with a gap, and the gaps that each comes near. It prefers
// calls that take different ways through the function.
func (s *search) chooseSeeds(calls []*probed) (chosen []*probed, near map[*probed][]*Gap) {
	near = map[*probed][]*Gap{}
	for _, g := range s.gaps {
		ways := map[*probed]string{}
		var reaching []*probed
		for _, call := range calls {
			for _, m := range call.fired {
				if (place{m.File, m.Function}) == s.functions[g.ID] {
					ways[call] += m.ID
				}
			}
			if call.Ending == seed.Accepted && (ways[call] != "" || s.isDirect(call.Seed, g) && len(call.fired) == 0) {
				reaching = append(reaching, call)
			}
		}
		slices.SortStableFunc(reaching, func(a, b *probed) int { return s.weight(a.Variant, g) - s.weight(b.Variant, g) })
		// One that gets as far as the check's own condition comes before all that do not.
		getsThere := func(call *probed) bool {
			return slices.ContainsFunc(call.fired, func(m *mutant.Mutant) bool { return m.File == g.File && m.Line == cmp.Or(g.Mutant.GuardLine, g.Line) })
		}
		if slices.ContainsFunc(reaching, getsThere) {
			reaching = slices.DeleteFunc(reaching, func(call *probed) bool { return !getsThere(call) })
		}
		seen := map[string]bool{}
		for _, call := range reaching {
			if key := ways[call] + call.Seed.Callee + call.Seed.Test; !seen[key] && len(seen) < seedsPerFunction {
				if seen[key] = true; near[call] == nil {
					chosen, s.valid[call.Seed] = append(chosen, call), call
				}
				near[call], g.Detail = append(near[call], g), "no change to one value of the tests' calls shows this check"
			}
		}
	}
	return chosen, near
}

// variants spoils each part of some valid calls. If there are too many, each call keeps its plainest.
func (s *search) variants(calls []*probed, near map[*probed][]*Gap) (all []*seed.Variant) {
	rank := map[*seed.Variant]int{}
	for _, call := range calls {
		var clues spoil.Clues
		for _, g := range near[call] {
			clues.Add(g.Mutant, s.source(g.File))
		}
		own := s.spoil(call, clues)
		slices.SortStableFunc(own, func(a, b *seed.Variant) int { return 2*a.Cost + len(a.Own) - 2*b.Cost - len(b.Own) })
		for i, v := range own[:min(len(own), int(secondsPerSeed/max(call.Seconds, 1e-6)))] {
			rank[v], all = i, append(all, v)
		}
	}
	slices.SortStableFunc(all, func(a, b *seed.Variant) int { return rank[a] - rank[b] })
	return all[:min(len(all), max(s.writer.ProbesPerGap()*len(s.gaps), fewestVariants), mostVariants)]
}

func (s *search) spoil(call *probed, clues spoil.Clues) (variants []*seed.Variant) {
	number, seen := -1, map[string]bool{s.writer.Code(call.Variant): true}
	for i, step := range call.Steps {
		for _, part := range step.Parts {
			number++
			value, known := call.Values[number]
			if part.Position > 0 && part.Position <= len(call.Parameters) && len(call.Parameters[part.Position-1]) > 2 {
				part.Name = call.Parameters[part.Position-1]
			}
			t := seed.Target{Seed: call.Seed, Step: i, Part: part, Value: value}
			if !known {
				continue
			}
			spoils := spoil.OtherFiles(t, s.files)
			if spoils == nil {
				spoils = slices.Concat(spoil.Of(t, clues), spoil.Borrowed(t, clues, s.seeds))
			}
			for _, one := range spoils {
				edit, ok := s.writer.Spoil(t, one)
				// A value that the call got at run time may be a secret of this machine's, which no test may keep.
				if made := one.Key + string(one.Value.Data); !ok || redact.Code(made) != made || part.Form == seed.Computed && redact.Code(string(value.Data)) != string(value.Data) {
					continue
				}
				one.Noun = cmp.Or(one.Noun, spoil.Noun(part))
				v := t.Variant(one, edit)
				if code := s.writer.Code(v); !seen[code] {
					seen[code], variants = true, append(variants, v)
				}
			}
		}
	}
	return variants
}

// compare runs each refused call again without the checks that it fired, and gives note what differs, best first.
func (s *search) compare(ctx context.Context, p *prober, calls []*probed, note func(*Gap, []finding)) error {
	found := make([][]finding, len(s.gaps))
	indexes := make([]int, len(s.gaps))
	for i, g := range s.gaps {
		indexes[i] = i
		s.source(g.File)
	}
	for _, call := range calls {
		s.interpret(call)
	}
	err := trial.Each(ctx, indexes, func(ctx context.Context, m int) error {
		g, tr := s.gaps[m], trial.Trial{Mutants: []int{m}}
		tried := slices.DeleteFunc(slices.Clone(calls), func(call *probed) bool {
			return call.Ending == seed.Accepted || p.Woven[m] && !slices.Contains(call.fired, g.Mutant)
		})
		weights := map[*probed]int{}
		for _, call := range tried {
			weights[call] = s.weight(call.Variant, g) + spoil.Misfit(call.Variant, g.Mutant, call.Message, s.sources[g.File])
		}
		slices.SortStableFunc(tried, func(a, b *probed) int { return weights[a] - weights[b] })
		if p.Woven[m] {
			tried = tried[:min(len(tried), triesPerGap)]
		} else if tr.Edit = trial.Plain; len(tried) > 0 {
			defer p.stage.Release(m)
		}
		for _, suite := range p.Suites {
			var variants []*seed.Variant
			before := map[*seed.Variant]*probed{}
			for _, call := range tried {
				if call.suite.Name() == suite.Name() {
					variants, before[call.Variant] = append(variants, call.Variant), call
				}
			}
			without, err := p.some(ctx, suite, variants, tr)
			if err != nil {
				return err
			}
			for _, after := range without {
				s.interpret(after)
				found[m] = append(found[m], finding{with: before[after.Variant], without: after.Outcome})
			}
		}
		return nil
	})
	for m, g := range s.gaps {
		if best := s.assess(g, found[m]); len(best) > 0 {
			note(g, best)
		}
	}
	return err
}

// interpret takes it as a refusal if a call returns nothing where the valid one returned something.
func (s *search) interpret(call *probed) {
	if valid := s.valid[call.Seed]; valid != nil && call.Ending == seed.Accepted && call.Nothing && !valid.Nothing {
		call.Ending, call.Labels = seed.Refused, []seed.Label{{Kind: seed.Result, Name: "None", Own: true}}
	}
}
