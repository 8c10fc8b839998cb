package universe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/prove"
)

// A dispatcher sends every state to every predicate. States are sent in blocks. A predicate may run as
// several copies, which then get the blocks in rotation.
type dispatcher struct {
	*Options
	// predicates has, for each predicate, its running copies.
	predicates       [][]*process
	copies, perBlock uint64
}

const (
	blockBytes = 16 << 10
	// queuedBlocks is how far a quick predicate may run ahead of a slow one.
	queuedBlocks = 128
	// statesPerCopy is the fewest states for which it is worth starting another copy.
	statesPerCopy = 50_000
)

func newDispatcher(o *Options, predicates int) *dispatcher {
	return &dispatcher{
		Options:  o,
		copies:   max(1, min(uint64(o.Workers/predicates), o.Schema.Size()/statesPerCopy)),
		perBlock: uint64(max(1, blockBytes/(o.Schema.longest+1))),
	}
}

// add adds a predicate. After ask has returned, each call of replay gives a function that returns the
// recorded answers one by one, in the order of the states. That function ignores its argument.
func (p *dispatcher) add(role string, predicate config.Predicate) (replay func() func(prove.JSON) bool) {
	var copies []*process
	for range p.copies {
		copies = append(copies, &process{Predicate: predicate, role: role, blocks: make(chan block, queuedBlocks)})
	}
	p.predicates = append(p.predicates, copies)
	return func() func(prove.JSON) bool {
		var state uint64
		return func(prove.JSON) bool {
			number, within := state/p.perBlock, state%p.perBlock
			state++
			return copies[number%p.copies].answer(number/p.copies*p.perBlock + within)
		}
	}
}

// share returns the number of states that go to the copy with an index.
func (p *dispatcher) share(copyIndex uint64) uint64 {
	round, size := p.perBlock*p.copies, p.Schema.Size()
	return size/round*p.perBlock + min(p.perBlock, size%round-min(size%round, copyIndex*p.perBlock))
}

// ask runs the predicates on all states. If it returns no error, every predicate has answered for every state.
func (p *dispatcher) ask(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var running sync.WaitGroup
	for _, copies := range p.predicates {
		for copyIndex, c := range copies {
			c.fail = fail
			running.Go(func() { c.run(ctx, p.Options, int64(p.share(uint64(copyIndex)))) })
		}
	}
	p.distribute(ctx)
	running.Wait()
	if bad, ok := errors.AsType[badAnswer](context.Cause(ctx)); ok {
		bad.Detail += p.describeState(bad)
		return bad.Invalid
	}
	return context.Cause(ctx)
}

// distribute lists the states and queues them, block by block, for each predicate.
func (p *dispatcher) distribute(ctx context.Context) {
	var b block
	sent := uint64(0)
	for state := range p.Schema.All() {
		if b.text == nil {
			b.text = make([]byte, 0, blockBytes)
		}
		b.text, b.states = append(append(b.text, state...), '\n'), b.states+1
		if sent++; uint64(b.states) < p.perBlock && sent < p.Schema.Size() {
			continue
		}
		for _, copies := range p.predicates {
			select {
			case copies[(sent-1)/p.perBlock%p.copies].blocks <- b:
			case <-ctx.Done():
				return
			}
		}
		b = block{}
		p.report()
	}
	for _, c := range slices.Concat(p.predicates...) {
		close(c.blocks)
	}
}

// report reports the progress of the slowest predicate, going by the states that it has been sent.
func (p *dispatcher) report() {
	least := p.Schema.Size()
	for _, copies := range p.predicates {
		least = min(least, uint64(copies[0].asked.Load())*p.copies)
	}
	p.Progress.Advance(float64(least)/float64(p.Schema.Size()), int(least), int(p.Schema.Size()))
}

// describeState names, for a message, the state that a bad answer was for. It returns "" if there is no such state.
func (p *dispatcher) describeState(bad badAnswer) string {
	copyIndex := 0
	for _, copies := range p.predicates {
		copyIndex = max(copyIndex, slices.Index(copies, bad.process))
	}
	index := (bad.number/p.perBlock*p.copies+uint64(copyIndex))*p.perBlock + bad.number%p.perBlock
	for state := range p.Schema.All() {
		if index == 0 {
			return fmt.Sprintf(", for the state %.500s", state)
		}
		index--
	}
	return ""
}
