package prove

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"sync"
	"sync/atomic"
)

type predicate[T any] struct {
	name   string
	accept func(T) bool
}

// A question is a set of predicates, the judges, to be compared with an oracle on each state.
type question[T any] struct {
	oracle predicate[T]
	judges []predicate[T]
}

// An answer is what a walk, or a part of one, found.
type answer struct {
	// walked counts the states, and denied those that the oracle refused.
	walked, denied uint64
	judges         []tally
}

// A tally counts one judge's answers. falseAccepts are the states that it accepts and the oracle refuses,
// and falseRefusals the reverse.
type tally struct {
	// fingerprint is a sum of hashes of the accepted states' indexes, by which two judges of one walk can be compared.
	accepted, fingerprint       uint64
	falseAccepts, falseRefusals examples
}

// examples counts some states, and keeps the smallest: the one with the lowest weight, and of those the
// first.
type examples struct {
	count, index uint64
	weight       int
	state        []byte
}

func (e *examples) add(other examples, offset uint64) {
	other.index += offset
	if other.count += e.count; other.state != nil && (e.state == nil || other.weight < e.weight || other.weight == e.weight && other.index < e.index) {
		*e = other
	}
	e.count = other.count
}

// add merges in an answer whose states are numbered from offset.
func (a *answer) add(other answer, offset uint64) {
	a.walked, a.denied = a.walked+other.walked, a.denied+other.denied
	for i, t := range other.judges {
		a.judges[i].accepted += t.accepted
		a.judges[i].fingerprint += t.fingerprint
		a.judges[i].falseAccepts.add(t.falseAccepts, offset)
		a.judges[i].falseRefusals.add(t.falseRefusals, offset)
	}
}

func (q question[T]) blank() answer { return answer{judges: make([]tally, len(q.judges))} }

// A schedule holds what all walks of a run share: the number of workers, and the progress.
type schedule struct {
	workers  int
	progress func(walked, total uint64)

	mu            sync.Mutex
	walked, total uint64
}

func (p *schedule) advance(states uint64) {
	if p.progress != nil {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.walked += states
		p.progress(p.walked, p.total)
	}
}

// A walk divides one universe among workers. Each steps through all of it, but judges only the blocks that
// it claims. None skips ahead by arithmetic, so the count is independent of the size formula that it
// checks.
type walk[T any] struct {
	question[T]
	universe Universe[T]
	schedule *schedule
	block    uint64
	// claimed is the first state that no worker has taken.
	claimed         atomic.Uint64
	failed, stopped atomic.Bool
}

func (q question[T]) walk(ctx context.Context, p *schedule, u Universe[T]) (answer, *Reason) {
	w := &walk[T]{question: q, universe: u, schedule: p, block: min(max(u.Size()/256, 1), 4096)}
	w.stopped.Store(ctx.Err() != nil)
	defer context.AfterFunc(ctx, func() { w.stopped.Store(true) })()
	workers := make([]*worker[T], min(uint64(p.workers), u.Size()+1))
	var group sync.WaitGroup
	for i := range workers {
		group.Go(func() {
			workers[i] = &worker[T]{walk: w, answer: q.blank()}
			workers[i].run()
		})
	}
	group.Wait()
	if ctx.Err() != nil {
		return answer{}, reasonf(interrupted, "%v", context.Cause(ctx))
	}
	// Blocks are claimed in order and always finished, so the earliest failure is the same for any number
	// of workers.
	sum, first := q.blank(), workers[0]
	for _, other := range workers {
		if sum.add(other.answer, 0); other.failure != nil && (first.failure == nil || other.index < first.index) {
			first = other
		}
	}
	return sum, first.failure
}

type worker[T any] struct {
	*walk[T]
	answer answer
	state  T
	index  uint64
	// value is state, for reflection.
	value reflect.Value
	trail trail
	// asking is the predicate that is running, if any.
	asking  *predicate[T]
	failure *Reason
}

func (w *worker[T]) run() {
	w.value = reflect.ValueOf(&w.state).Elem()
	ended := false
	defer func() {
		if cause := recover(); !ended {
			w.fail(w.crash(cause))
		}
	}()
	c := &stepper{root: w.universe.cursor(&w.state)}
	defer c.root.close()
	for more := c.first(); more && !w.failed.Load() && !w.stopped.Load(); {
		start := w.claimed.Add(w.block) - w.block
		// One state past the formula is enough to show that it is wrong, and a sequence may never end.
		end := min(start+w.block, w.universe.Size()+1)
		if start >= end {
			break
		}
		for ; more && w.index < start; more = c.next() {
			w.index++
		}
		for how := whole; more && w.index < end && !w.stopped.Load(); more, how = c.next(), changes {
			if c.write(how); !w.audited() {
				w.judge()
			} else if !w.audit(c) {
				break
			}
			w.index++
		}
		w.schedule.advance(max(w.index, start) - start)
	}
	ended = true
}

func (w *worker[T]) fail(reason *Reason) {
	w.failure = reason
	w.failed.Store(true)
}

func (w *worker[T]) crash(cause any) *Reason {
	what := fmt.Sprint("panicked: ", cause)
	if cause == nil {
		what = "ended its goroutine, as t.Fatal does"
	}
	if w.asking == nil {
		return reasonf(predicateFailed, "a function of the universe %s", what)
	}
	return reasonf(predicateFailed, "on the state %s, %s %s", encode(&w.state), w.asking.name, what)
}

func (w *worker[T]) judge() {
	w.asking = &w.oracle
	right := w.oracle.accept(w.state)
	if w.answer.walked++; !right {
		w.answer.denied++
	}
	hash := scramble(w.index)
	for i := range w.judges {
		w.asking = &w.judges[i]
		t, accepted := &w.answer.judges[i], w.asking.accept(w.state)
		wrong := &t.falseRefusals
		if accepted {
			t.accepted, t.fingerprint, wrong = t.accepted+1, t.fingerprint+hash, &t.falseAccepts
		}
		if accepted != right {
			w.note(wrong)
		}
	}
	w.asking = nil
}

// scramble is the output function of SplitMix64.
func scramble(n uint64) uint64 {
	n += 0x9e3779b97f4a7c15
	n = (n ^ n>>30) * 0xbf58476d1ce4e5b9
	n = (n ^ n>>27) * 0x94d049bb133111eb
	return n ^ n>>31
}

func (w *worker[T]) note(e *examples) {
	if e.count++; e.state == nil {
		e.weight = math.MaxInt
	}
	w.trail.steps = 0
	if weight := w.trail.weight(w.value, e.weight); weight < e.weight {
		e.index, e.weight, e.state = w.index, weight, encode(&w.state)
	}
}

// maxFullyAudited is the size of universe up to which every state is checked for changes by a predicate.
// Such a check costs as much as judging several states.
const maxFullyAudited = 20_000

// audited reports whether to check the current state for changes. In a large universe it picks one in 64
// by a hash of the index, so that the choice does not line up with the universe's own periods.
func (w *worker[T]) audited() bool {
	return w.index*0x9e3779b97f4a7c15>>58 == 0 || w.universe.bounds.States <= maxFullyAudited
}

// audit judges the current state, and reports whether it equalled a freshly written one both before and
// after.
func (w *worker[T]) audit(c *stepper) bool {
	digest := func() uint64 {
		w.trail.steps = 0
		return w.trail.digest(w.value)
	}
	before := digest()
	w.judge()
	after := digest()
	if c.write(whole); before == after && before == digest() {
		return true
	}
	w.fail(reasonf(predicateFailed, "the state %s was changed: a predicate writes to what it is given, as sorting does, or a function of the universe is not repeatable", encode(&w.state)))
	return false
}
