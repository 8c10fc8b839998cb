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
	fileset "github.com/naysay/naysay/internal/forge/fileset"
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

// A problem is a crash, hang or broken invariant that one input caused. kind is empty if there was none.
type problem struct {
	kind, why, output string
	// symptom is equal for problems that are probably the same bug.
	symptom string
	verdict detector.Verdict
}

// examine runs the verifier on a path, and then the invariants on what it printed.
func (c *inputCase) examine(w *worker, path string) problem {
	stdout := &proc.Capture{Keep: fileset.MaxBytes}
	answer := c.judge(w, detector.Fixture{Path: path}, c.limits, stdout)
	if answer.Verdict == detector.Crashed {
		if answer.Ended.Stopped == proc.OutOfTime {
			return problem{hang, answer.Why, answer.Output, hang, answer.Verdict}
		}
		return problem{crash, answer.Why, answer.Output, symptom(answer), answer.Verdict}
	}
	printed := filepath.Join(filepath.Dir(w.dir), "output")
	for i, invariant := range c.Invariants {
		if i == 0 && !c.check(c.Scratch.WriteFile(printed, []byte(stdout.Verbatim()), 0o600)) {
			break
		}
		said := &proc.Capture{Keep: 1 << 10}
		ended, err := c.run(w, invariant.Command, strings.NewReplacer("{}", path, "{output}", printed),
			proc.Command{Env: []string{"NAYSAY_VERDICT=" + string(answer.Verdict)}, Input: printed, Output: said})
		if err != nil || ended.Code != 0 && ended.Code != 1 {
			c.commandFailed(w, mutant.Invalidf(mutant.ControlFailed, "the invariant %q gave no answer: %v", invariant.Name, cmp.Or[any](err, ended.State)).
				WithHint("it must exit 0 if it holds and 1 if not, whatever the input").WithOutput(said.String()))
		} else if ended.Code == 1 {
			return problem{breach, invariant.Name, answer.Output + said.String(), breach + invariant.Name, answer.Verdict}
		}
	}
	return problem{verdict: answer.Verdict}
}

func (c *inputCase) examineFiles(v variant, draft *fileset.FileSet) (t problem) {
	c.withWorker(func(w *worker) { t = c.examine(w, c.put(w, c.finish(w, v, draft))) })
	return t
}

func (c *inputCase) examineVariant(v variant) problem {
	draft, _ := c.draft(v)
	return c.examineFiles(v, draft)
}

// maxHangs is how many hangs end the fuzzing, since each takes a whole time limit.
const maxHangs = 3

func (r *runner) fuzz(cases []*inputCase) {
	fuzz := &Fuzz{Seed: r.Seed, Failures: []Failure{}}
	r.result.Fuzz = fuzz
	generators := make([]*tamper.Generator, len(cases))
	for i, c := range cases {
		generators[i] = tamper.NewGenerator(c.original)
		if t := c.examineFiles(variant{raw: true}, c.original.FileSet); t.kind != "" {
			c.failed("invariants", mutant.ControlFailed, detector.Answer{Output: t.output}, "as it stands fails by "+t.why, "an invariant must hold for the valid input")
		}
	}
	known := map[string]bool{}
	for _, c := range cases {
		c.retry(fuzz, known)
	}
	// Each random input has its own seed, so that it does not depend on which worker makes it.
	variantOf := func(i int) (*inputCase, variant) {
		return cases[i%len(cases)], together(generators[i%len(cases)].Next(rand.New(rand.NewPCG(r.Seed, uint64(i))))...)
	}
	// Start with small batches, so that a verifier which often hangs reaches maxHangs early.
	for hangs := 0; fuzz.Runs < r.Fuzz && hangs < maxHangs && r.err() == nil; {
		start := fuzz.Runs
		problems := make([]problem, min(r.Fuzz-start, max(16, min(start, 4096))))
		r.eachOf("fuzzing", start, len(problems), r.Fuzz, func(i int) {
			c, v := variantOf(start + i)
			problems[i] = c.examineVariant(v)
		})
		for i, t := range problems {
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
		if t := c.examineFiles(variant{raw: true}, c.original.FileSet); t.verdict != detector.Accepted {
			c.failed("valid", mutant.ControlFailed, detector.Answer{Verdict: t.verdict, Why: t.why, Output: t.output}, "was accepted before the fuzzing, but now", "the verifier keeps state from run to run")
		}
	}
}

func (r *runner) fuzzFolder() string { return filepath.Join(r.abs(r.Out), "fuzz") }

// retry reruns the failures that earlier runs saved for this input, and adds the symptoms of those that
// still fail. A fixed one is kept on disk, as a regression test.
func (c *inputCase) retry(fuzz *Fuzz, symptoms map[string]bool) {
	earlier, err := readSaved(c.fuzzFolder())
	c.check(err)
	for _, folder := range slices.Sorted(maps.Keys(earlier)) {
		f := earlier[folder].Finding
		if filepath.Clean(f.Input) != filepath.Clean(c.input.Path) {
			continue
		}
		f.Path = filepath.Join(folder, inputFolder, filepath.Base(f.Path))
		c.withWorker(func(w *worker) {
			// A copy, since the verifier may change what it is given.
			copied := filepath.Join(filepath.Dir(w.dir), "saved", strconv.Itoa(fuzz.Retried))
			if !c.check(os.CopyFS(copied, os.DirFS(filepath.Dir(f.Path)))) {
				return
			}
			if t := c.examine(w, filepath.Join(copied, filepath.Base(f.Path))); t.kind != "" {
				f.Why, f.Output, symptoms[t.symptom] = t.why, t.output, true
				fuzz.Failures = append(fuzz.Failures, Failure{f, t.kind, true})
			}
		})
		fuzz.Retried++
	}
}

func (c *inputCase) shrinkAndSave(v variant, t problem) Failure {
	v.tampers = minimal(v.tampers, func(fewer []*tamper.Tamper) bool { return c.examineVariant(together(fewer...)).symptom == t.symptom })
	draft := c.shrink(v, t)
	f := c.describe(v)
	c.withWorker(func(w *worker) {
		s := c.finish(w, v, draft)
		again := c.examine(w, c.put(w, s))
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
