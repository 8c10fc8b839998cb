package forge

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// The kinds of Failure.
const (
	crash  = "crash"
	hang   = "hang"
	breach = "breach"
)

// A trouble is what went wrong with one input. The zero kind is none.
type trouble struct {
	kind, why, output string
	// symptom is the same for troubles that are probably one bug.
	symptom string
	verdict detector.Verdict
}

// examine runs the verifier on a path, and then the invariants on what it printed.
func (c *examination) examine(r *worker, path string) trouble {
	stdout := &proc.Capture{Keep: specimen.MaxBytes}
	answer := c.judge(r, detector.Fixture{Path: path}, c.limits, stdout)
	if answer.Verdict == detector.Crashed {
		if answer.Ended.Stopped == proc.OutOfTime {
			return trouble{hang, answer.Why, answer.Output, hang, answer.Verdict}
		}
		return trouble{crash, answer.Why, answer.Output, symptom(answer), answer.Verdict}
	}
	printed := filepath.Join(filepath.Dir(r.dir), "output")
	for i, invariant := range c.Invariants {
		if i == 0 && !c.check(c.Scratch.WriteFile(printed, []byte(stdout.Verbatim()), 0o600)) {
			break
		}
		said := &proc.Capture{Keep: 1 << 10}
		ended, err := c.run(r, invariant.Command, strings.NewReplacer("{}", path, "{output}", printed),
			proc.Command{Env: []string{"NAYSAY_VERDICT=" + string(answer.Verdict)}, Input: printed, Output: said})
		if err != nil || ended.Code != 0 && ended.Code != 1 {
			c.check(mutant.Invalidf(mutant.ControlFailed, "the invariant %q gave no answer: %v", invariant.Name, cmp.Or[any](err, ended.State)).
				WithHint("it must exit 0 if it holds and 1 if not, whatever the input").WithOutput(said.String()))
		} else if ended.Code == 1 {
			return trouble{breach, invariant.Name, answer.Output + said.String(), breach + invariant.Name, answer.Verdict}
		}
	}
	return trouble{verdict: answer.Verdict}
}

func (c *examination) examineSpecimen(v variant, draft *specimen.Specimen) (t trouble) {
	c.withWorker(func(r *worker) { t = c.examine(r, c.lay(r, c.finish(r, v, draft))) })
	return t
}

func (c *examination) examineVariant(v variant) trouble {
	draft, _ := c.draft(v)
	return c.examineSpecimen(v, draft)
}

// mostHangs is the number after which fuzzing ends, since each takes a whole time limit.
const mostHangs = 3

func (l *lab) fuzz(cases []*examination) {
	fuzz := &Fuzz{Seed: l.Seed, Failures: []Failure{}}
	l.result.Fuzz = fuzz
	generators := make([]*tamper.Generator, len(cases))
	for i, c := range cases {
		generators[i] = tamper.NewGenerator(c.subject)
		if t := c.examineSpecimen(variant{raw: true}, c.subject.Specimen); t.kind != "" {
			c.failed("invariants", mutant.ControlFailed, detector.Answer{Output: t.output}, "as it stands fails by "+t.why, "an invariant must hold for the valid input")
		}
	}
	known := map[string]bool{}
	for _, c := range cases {
		c.retry(fuzz, known)
	}
	// Each input has a seed of its own, so that none depends on how the work was shared out.
	variantOf := func(i int) (*examination, variant) {
		return cases[i%len(cases)], together(generators[i%len(cases)].Next(rand.New(rand.NewPCG(l.Seed, uint64(i))))...)
	}
	// Batches grow, so that a verifier which often hangs is not waited for on each of thousands.
	for hangs := 0; fuzz.Runs < l.Fuzz && hangs < mostHangs && l.err() == nil; {
		start := fuzz.Runs
		troubles := make([]trouble, min(l.Fuzz-start, max(16, min(start, 4096))))
		l.eachOf("fuzzing", start, len(troubles), l.Fuzz, func(i int) {
			c, v := variantOf(start + i)
			troubles[i] = c.examineVariant(v)
		})
		for i, t := range troubles {
			if fuzz.Runs++; t.verdict == detector.Accepted {
				fuzz.Accepted++
			}
			if t.kind == hang {
				hangs++
			}
			if t.kind != "" && !known[t.symptom] {
				known[t.symptom] = true
				c, v := variantOf(start + i)
				fuzz.Failures = append(fuzz.Failures, c.shrinkAndSave(v, t))
			}
		}
	}
	for _, c := range cases {
		if t := c.examineSpecimen(variant{raw: true}, c.subject.Specimen); t.verdict != detector.Accepted {
			c.failed("valid", mutant.ControlFailed, detector.Answer{Verdict: t.verdict, Why: t.why, Output: t.output}, "was accepted before the fuzzing, but now", "the verifier keeps state from run to run")
		}
	}
}

func (l *lab) fuzzFolder() string { return filepath.Join(l.abs(l.Out), "fuzz") }

// retry runs the failures that earlier runs saved for this input, and adds the symptoms of those that still fail.
// One that has been mended stays, so that it cannot come back unseen.
func (c *examination) retry(fuzz *Fuzz, symptoms map[string]bool) {
	earlier, err := readSaved(c.fuzzFolder())
	c.check(err)
	for _, folder := range slices.Sorted(maps.Keys(earlier)) {
		f := earlier[folder].Finding
		if filepath.Clean(f.Input) != filepath.Clean(c.input.Path) {
			continue
		}
		f.Path = filepath.Join(folder, inputFolder, filepath.Base(f.Path))
		c.withWorker(func(r *worker) {
			// A copy, since the verifier may change what it is given.
			copied := filepath.Join(filepath.Dir(r.dir), "saved", strconv.Itoa(fuzz.Retried))
			if !c.check(os.CopyFS(copied, os.DirFS(filepath.Dir(f.Path)))) {
				return
			}
			if t := c.examine(r, filepath.Join(copied, filepath.Base(f.Path))); t.kind != "" {
				f.Why, f.Output, symptoms[t.symptom] = t.why, t.output, true
				fuzz.Failures = append(fuzz.Failures, Failure{f, t.kind, true})
			}
		})
		fuzz.Retried++
	}
}

func (c *examination) shrinkAndSave(v variant, t trouble) Failure {
	v.tampers = minimal(v.tampers, func(fewer []*tamper.Tamper) bool { return c.examineVariant(together(fewer...)).symptom == t.symptom })
	draft := c.shrink(v, t)
	f := c.describe(v)
	c.withWorker(func(r *worker) {
		s := c.finish(r, v, draft)
		again := c.examine(r, c.lay(r, s))
		if again.symptom != t.symptom {
			t.why += ", but not when run again"
			again.output = t.output
		}
		var content [][]byte
		for _, e := range s.Entries {
			content = append(content, []byte(e.Name), e.Text)
		}
		f.ID = fmt.Sprintf("%.6x", sha256.Sum256(bytes.Join(content, []byte{0})))
		f.Why, f.Output, f.Path = t.why, again.output, c.savedAt(c.fuzzFolder(), f.ID, s)
		c.check(c.save(f, s))
	})
	return Failure{Finding: f, Kind: t.kind}
}
