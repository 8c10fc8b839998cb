package fix

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/fix/patch"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/seed"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/trial"
)

// A probed variant is one whose probe test has run.
type probed struct {
	*seed.Variant
	seed.Outcome
	suite trial.Suite
	// fired has the mutants that its set-up or its call fired.
	fired []*mutant.Mutant
}

// A prober runs the probe tests that a draft has been given.
type prober struct {
	*runner
	folders atomic.Int64
	// suites has the suite that is known to run the probes of a test file.
	suites sync.Map
}

// change returns the patch that gives some files, which are named by their absolute paths, new contents.
func (p *Project) change(files map[string][]byte) (change patch.Patch) {
	for path, content := range files {
		old, _ := os.ReadFile(path)
		change = change.Then(patch.Patch{{Path: fspath.Relative(p.Top, path), Old: old, New: content}})
	}
	return change
}

// withProbes builds a probe test for each variant, with the mutants that wanted chooses, and calls work.
func (d *draft) withProbes(ctx context.Context, w seed.Writer, variants []*seed.Variant, wanted func(*session.Session) []*mutant.Mutant, work func(*prober) error) error {
	for i, v := range variants {
		v.ID = i
	}
	files, err := w.Probes(ctx, variants)
	if err != nil {
		return err
	}
	narrowing := lang.Narrowing{ToMutants: true, Unoptimised: true, ToTests: func(dir string) bool {
		return slices.ContainsFunc(variants, func(v *seed.Variant) bool {
			file := d.inCopy(v.Seed.File)
			return filepath.Dir(file) == dir || filepath.Ext(file) != ".go" && fspath.Within(dir, file)
		})
	}}
	return d.open(ctx, d.change(files), func(ctx context.Context, s *session.Session) error {
		return d.withRunner(ctx, s, wanted(s), narrowing, func(r *runner) error { return work(&prober{runner: r}) })
	})
}

const (
	// probesPerRun is how many probe tests share a process, and runTime how long that is expected to take at most.
	probesPerRun = 400
	runTime      = 10 * time.Second
	// mostRestarts is how often a run goes on after a probe has ended its process.
	mostRestarts = 5
)

// all runs the probes of some variants with no mutant. It returns those that made their call, in order.
func (p *prober) all(ctx context.Context, variants []*seed.Variant) ([]*probed, error) {
	byFolder := map[string][]*seed.Variant{}
	for _, v := range variants {
		if v.Probe != "" {
			byFolder[filepath.Dir(v.Seed.File)] = append(byFolder[filepath.Dir(v.Seed.File)], v)
		}
	}
	var batches [][]*seed.Variant
	for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
		batches = slices.AppendSeq(batches, slices.Chunk(byFolder[folder], probesPerRun))
	}
	var mu sync.Mutex
	var all []*probed
	err := trial.Each(ctx, batches, func(ctx context.Context, batch []*seed.Variant) error {
		suites, folder := p.Suites, filepath.Dir(batch[0].Seed.File)
		if known, ok := p.suites.Load(folder); ok {
			suites = []trial.Suite{known.(trial.Suite)}
		}
		for _, suite := range suites {
			if suite.Traits().Opaque || suite.Traits().Fixtures {
				continue
			}
			some, err := p.some(ctx, suite, batch, trial.Trial{Record: true})
			if len(some) > 0 || err != nil {
				p.suites.Store(folder, suite)
				mu.Lock()
				defer mu.Unlock()
				all = append(all, some...)
				return err
			}
		}
		return nil
	})
	slices.SortFunc(all, func(a, b *probed) int { return a.Variant.ID - b.Variant.ID })
	return all, err
}

var probeNumber = regexp.MustCompile(`(?i)naysay_?probe_?(\d+)`)

// some runs probes in one suite. A probe that ends the process counts as a crash, and the rest run in a new one.
func (p *prober) some(ctx context.Context, suite trial.Suite, waiting []*seed.Variant, tr trial.Trial) (done []*probed, _ error) {
	tr.Limits = p.limits(runTime, 0)
	for restarts := 0; len(waiting) > 0 && restarts <= mostRestarts; restarts++ {
		tr.Tests = nil
		for _, v := range waiting {
			tr.Tests = append(tr.Tests, v.Probe)
		}
		folder := "p" + strconv.FormatInt(p.folders.Add(1), 10)
		run, err := p.run(ctx, suite, trial.Request{Trial: tr, TempName: folder})
		if err != nil {
			return nil, err
		}
		lines, _ := os.ReadFile(filepath.Join(p.executor.TempDir(folder), seed.OutcomesFile))
		p.executor.Discard(folder)
		outcomes, ended := readOutcomes(lines)
		if len(outcomes) == 0 && run.Red() && restarts == 0 && len(tr.Mutants) == 0 {
			return nil, mutant.Invalidf(mutant.ToolFailed, "its trial tests did not start in %s", suite.Name()).WithOutput(run.Witness.Output)
		}
		fired := map[int][]*mutant.Mutant{}
		for _, test := range run.Tests {
			if match := probeNumber.FindStringSubmatch(test.Name); match != nil {
				id, _ := strconv.Atoi(match[1])
				for _, m := range slices.Sorted(maps.Keys(test.Hits)) {
					fired[id] = append(fired[id], p.stage.Mutants[m])
				}
			}
		}
		waiting = slices.DeleteFunc(slices.Clone(waiting), func(v *seed.Variant) bool {
			outcome, began := outcomes[v.ID]
			if began && outcome.Ending != seed.Unready {
				done = append(done, &probed{v, outcome, suite, fired[v.ID]})
			}
			return began
		})
		if !ended {
			break
		}
	}
	return done, nil
}

// readOutcomes returns the outcomes by id, and reports whether the last probe ended its process. A probe that ran
// several times, as with a parametrised fixture, must have gone the same way each time.
func readOutcomes(lines []byte) (outcomes map[int]seed.Outcome, ended bool) {
	outcomes = map[int]seed.Outcome{}
	var last seed.Outcome
	for line := range bytes.Lines(lines) {
		var o seed.Outcome
		if json.Unmarshal(line, &o) != nil {
			continue
		}
		if last, ended = o, o.Ending == ""; ended {
			continue
		}
		if earlier, again := outcomes[o.ID]; !again {
			outcomes[o.ID] = o
		} else if earlier.Ending != o.Ending || !slices.Equal(earlier.Labels, o.Labels) {
			outcomes[o.ID] = seed.Outcome{Ending: seed.Unready}
		}
	}
	if ended {
		outcomes[last.ID] = seed.Outcome{Ending: seed.Crashed}
	}
	return outcomes, ended
}
