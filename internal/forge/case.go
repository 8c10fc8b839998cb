package forge

import (
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/detector"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/seal"
	"github.com/naysay/naysay/internal/forge/sign"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/proc"
)

// An inputCase holds the state of the work on one valid input.
type inputCase struct {
	*runner
	verifier detector.Verifier
	// second is the twin of this case that asks the verifier of --against, or nil. That one has isSecond set.
	second   *inputCase
	isSecond bool
	// signers has those of the files that the key of --key has signed, by name.
	signers     map[string]sign.Signer
	original    *tamper.Original
	input       *Input
	originalKey fileset.Key
	limits      proc.Limits
	// validOutput is what the verifier printed for the valid input.
	validOutput string
	// boilerplate has the messagePattern of each line that it printed for the valid input or for garbage.
	boilerplate []string
	// unsealable has the files whose seals cannot be recomputed.
	unsealable map[string]bool
	// answers memoises the verifier. It maps a question to a func() detector.Answer.
	answers sync.Map

	fields []*field
	// weakenings are the weakening tampers that the verifier accepted, each on its own.
	weakenings []*tamper.Tamper

	mu                                    sync.Mutex // guards what follows
	forgeries, warnings, crashes, blocked []variant
	// resealFailures describes the tampers that the user's command could not reseal.
	resealFailures []string
}

// A variant is the valid input with some tampers applied together.
type variant struct {
	tampers []*tamper.Tamper
	// raw is set if it is not to be resealed.
	raw bool
}

func together(tampers ...*tamper.Tamper) variant { return variant{tampers: tampers} }

func (c *inputCase) isRaw(v variant) bool {
	return v.raw || c.NoReseal || slices.ContainsFunc(v.tampers, func(t *tamper.Tamper) bool { return t.Raw || t.File != nil && c.unsealable[t.File.Name] })
}

// draft applies a variant's tampers and recomputes its digests. resealed reports whether any digest
// changed.
func (c *inputCase) draft(v variant) (s *fileset.FileSet, resealed bool) {
	s = c.original.Apply(v.tampers...)
	return s, !c.isRaw(v) && seal.Redo(c.original.Seals, c.original.FileSet, s)
}

// finish signs a draft with the user's key or --reseal command, if there is one.
func (c *inputCase) finish(w *worker, v variant, draft *fileset.FileSet) *fileset.FileSet {
	if !c.signs() || c.isRaw(v) {
		return draft
	} else if c.signers != nil {
		return c.signWithKey(draft)
	}
	// If the command fails, or undoes the tamper, use the draft with its old seal, as a dishonest issuer
	// would have to.
	resealed, err := c.reseal(w, draft)
	if err == nil && !slices.ContainsFunc(v.tampers, func(t *tamper.Tamper) bool { return undone(t, draft, resealed) }) {
		return resealed
	}
	// Note the failure, unless the tamper broke the syntax, in which case it is expected.
	if err != nil && len(v.tampers) == 1 && v.tampers[0].Node != nil && v.tampers[0].Class.Role < tamper.Ambiguity {
		c.mu.Lock()
		defer c.mu.Unlock()
		file, pointer := v.tampers[0].Place()
		c.resealFailures = append(c.resealFailures, file+"#"+pointer+": "+v.tampers[0].What)
	}
	return draft
}

type question struct {
	key fileset.Key
	raw bool
}

// ask returns the verifier's answer to a variant. If the tampers cancel out, the verifier is not run and
// the answer has no verdict.
func (c *inputCase) ask(v variant) detector.Answer {
	draft, _ := c.draft(v)
	key := draft.Key(c.original.FileSet)
	if key == c.originalKey {
		return detector.Answer{}
	}
	once, _ := c.answers.LoadOrStore(question{key, c.signs() && c.isRaw(v)}, sync.OnceValue(func() (answer detector.Answer) {
		c.withWorker(func(w *worker) { answer = c.judgeFiles(w, c.finish(w, v, draft)) })
		return answer
	}))
	answer := once.(func() detector.Answer)()
	if answer.Verdict == detector.Refused && c.Corpus != "" && !c.isSecond {
		c.pool.offer(c, v, answer.Output)
	}
	if answer.Verdict == detector.Crashed && len(v.tampers) == 1 {
		c.record(&c.crashes, v)
	}
	if len(answer.Blocked) > 0 && len(v.tampers) == 1 {
		c.record(&c.blocked, v)
	}
	return answer
}

func (c *inputCase) judgeFiles(w *worker, s *fileset.FileSet) detector.Answer {
	return c.judge(w, detector.Fixture{Path: c.put(w, s)}, c.limits, nil)
}

func (c *inputCase) verdict(tampers ...*tamper.Tamper) detector.Verdict {
	return c.ask(together(tampers...)).Verdict
}

func (c *inputCase) accepts(tampers ...*tamper.Tamper) bool {
	return c.verdict(tampers...) == detector.Accepted
}

func (c *inputCase) record(list *[]variant, v variant) {
	c.mu.Lock()
	defer c.mu.Unlock()
	*list = append(*list, v)
}

// minimal removes each tamper without which holds is still true. It leaves a very long list as it is,
// since each attempt is a run of the verifier.
func minimal(tampers []*tamper.Tamper, holds func([]*tamper.Tamper) bool) []*tamper.Tamper {
	const most = 64
	for i := len(tampers) - 1; i >= 0 && len(tampers) <= most; i-- {
		if fewer := slices.Delete(slices.Clone(tampers), i, i+1); len(fewer) > 0 && holds(fewer) {
			tampers = fewer
		}
	}
	return tampers
}
