package forge

import (
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/seal"
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/proc"
)

// An examination is the work on one input.
type examination struct {
	*lab
	subject  *tamper.Subject
	input    *Input
	original specimen.Key
	limits   proc.Limits
	// welcome is what the verifier printed for the valid input.
	welcome string
	// boilerplate has the gist of each line that it printed for that, or for garbage.
	boilerplate []string
	// closed has the files whose seals cannot be redone.
	closed map[string]bool
	// answers has a func() detector.Answer for each question, so that none is asked twice.
	answers sync.Map

	fields []*field
	// weakenings were accepted, each alone.
	weakenings []*tamper.Tamper

	mu                           sync.Mutex // guards what follows
	forgeries, warnings, crashes []variant
	// stale describes the tampers that the user's command could not reseal.
	stale []string
}

// A variant is some tampers, made together.
type variant struct {
	tampers []*tamper.Tamper
	// raw leaves the seals stale.
	raw bool
}

func together(tampers ...*tamper.Tamper) variant { return variant{tampers: tampers} }

func (c *examination) isRaw(v variant) bool {
	return v.raw || c.NoReseal || slices.ContainsFunc(v.tampers, func(t *tamper.Tamper) bool { return t.Raw || t.File != nil && c.closed[t.File.Name] })
}

// draft makes a variant and redoes its digests. It reports whether there were any to redo.
func (c *examination) draft(v variant) (s *specimen.Specimen, resealed bool) {
	s = c.subject.Apply(v.tampers...)
	return s, !c.isRaw(v) && seal.Redo(c.subject.Seals, c.subject.Specimen, s)
}

// finish has the user's command reseal a draft, if there is one.
func (c *examination) finish(r *worker, v variant, draft *specimen.Specimen) *specimen.Specimen {
	if c.Resealer == nil || c.isRaw(v) {
		return draft
	}
	// An issuer whose own tool chokes on a lie, or corrects it, would leave the seal stale.
	resealed, err := c.reseal(r, draft)
	if err == nil && !slices.ContainsFunc(v.tampers, func(t *tamper.Tamper) bool { return undone(t, draft, resealed) }) {
		return resealed
	}
	// That it chokes on broken syntax is only to be expected.
	if err != nil && len(v.tampers) == 1 && v.tampers[0].Node != nil && v.tampers[0].Class.Role < tamper.Ambiguity {
		c.mu.Lock()
		defer c.mu.Unlock()
		file, pointer := v.tampers[0].Place()
		c.stale = append(c.stale, file+"#"+pointer+": "+v.tampers[0].What)
	}
	return draft
}

type question struct {
	key specimen.Key
	raw bool
}

// ask returns the verifier's answer to a variant. Tampers that cancel out are not put to it, and get no verdict.
func (c *examination) ask(v variant) detector.Answer {
	draft, _ := c.draft(v)
	key := draft.Key(c.subject.Specimen)
	if key == c.original {
		return detector.Answer{}
	}
	once, _ := c.answers.LoadOrStore(question{key, c.Resealer != nil && c.isRaw(v)}, sync.OnceValue(func() (answer detector.Answer) {
		c.withWorker(func(r *worker) { answer = c.judgeSpecimen(r, c.finish(r, v, draft)) })
		return answer
	}))
	answer := once.(func() detector.Answer)()
	if answer.Verdict == detector.Refused && c.Corpus != "" {
		c.pool.offer(c, v, answer.Output)
	}
	if answer.Verdict == detector.Crashed && len(v.tampers) == 1 {
		c.record(&c.crashes, v)
	}
	return answer
}

func (c *examination) judgeSpecimen(r *worker, s *specimen.Specimen) detector.Answer {
	return c.judge(r, detector.Fixture{Path: c.lay(r, s)}, c.limits, nil)
}

func (c *examination) verdict(tampers ...*tamper.Tamper) detector.Verdict {
	return c.ask(together(tampers...)).Verdict
}

func (c *examination) accepts(tampers ...*tamper.Tamper) bool {
	return c.verdict(tampers...) == detector.Accepted
}

func (c *examination) record(list *[]variant, v variant) {
	c.mu.Lock()
	defer c.mu.Unlock()
	*list = append(*list, v)
}

// minimal takes out each tamper that the rest can do without. Past a few, that would cost more than it is worth.
func minimal(tampers []*tamper.Tamper, holds func([]*tamper.Tamper) bool) []*tamper.Tamper {
	const most = 64
	for i := len(tampers) - 1; i >= 0 && len(tampers) <= most; i-- {
		if fewer := slices.Delete(slices.Clone(tampers), i, i+1); len(fewer) > 0 && holds(fewer) {
			tampers = fewer
		}
	}
	return tampers
}
