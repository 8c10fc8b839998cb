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

// A panel puts every state to every predicate. The copies of one take the blocks in turn.
type panel struct {
	*Options
	// seats has the copies of each predicate.
	seats            [][]*process
	copies, perBlock uint64
}

const (
	blockBytes = 16 << 10
	// queued blocks let a quick predicate run ahead of a slow one.
	queued = 128
	// leastForCopy is the number of states that make another process worth its start.
	leastForCopy = 50_000
)

func newPanel(o *Options, predicates int) *panel {
	return &panel{
		Options:  o,
		copies:   max(1, min(uint64(o.Workers/predicates), o.Schema.Size()/leastForCopy)),
		perBlock: uint64(max(1, blockBytes/(o.Schema.longest+1))),
	}
}

// seat adds a predicate. The result gives its answers in order, after ask.
func (p *panel) seat(role string, predicate config.Predicate) (replay func() func(prove.JSON) bool) {
	var copies []*process
	for range p.copies {
		copies = append(copies, &process{Predicate: predicate, role: role, blocks: make(chan block, queued)})
	}
	p.seats = append(p.seats, copies)
	return func() func(prove.JSON) bool {
		var state uint64
		return func(prove.JSON) bool {
			number, within := state/p.perBlock, state%p.perBlock
			state++
			return copies[number%p.copies].answer(number/p.copies*p.perBlock + within)
		}
	}
}

// share returns the number of states that go to a copy.
func (p *panel) share(turn uint64) uint64 {
	round, size := p.perBlock*p.copies, p.Schema.Size()
	return size/round*p.perBlock + min(p.perBlock, size%round-min(size%round, turn*p.perBlock))
}

// ask runs the predicates over all states. With no error, each has answered for each.
func (p *panel) ask(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var running sync.WaitGroup
	for _, copies := range p.seats {
		for turn, c := range copies {
			c.fail = fail
			running.Go(func() { c.run(ctx, p.Options, int64(p.share(uint64(turn)))) })
		}
	}
	p.deal(ctx)
	running.Wait()
	if bad, ok := errors.AsType[badAnswer](context.Cause(ctx)); ok {
		bad.Detail += p.about(bad)
		return bad.Invalid
	}
	return context.Cause(ctx)
}

func (p *panel) deal(ctx context.Context) {
	var b block
	dealt := uint64(0)
	for state := range p.Schema.All() {
		if b.text == nil {
			b.text = make([]byte, 0, blockBytes)
		}
		b.text, b.states = append(append(b.text, state...), '\n'), b.states+1
		if dealt++; uint64(b.states) < p.perBlock && dealt < p.Schema.Size() {
			continue
		}
		for _, copies := range p.seats {
			select {
			case copies[(dealt-1)/p.perBlock%p.copies].blocks <- b:
			case <-ctx.Done():
				return
			}
		}
		b = block{}
		p.report()
	}
	for _, c := range slices.Concat(p.seats...) {
		close(c.blocks)
	}
}

// report gives the progress of the slowest predicate, by what it has taken.
func (p *panel) report() {
	least := p.Schema.Size()
	for _, copies := range p.seats {
		least = min(least, uint64(copies[0].asked.Load())*p.copies)
	}
	p.Progress.Advance(float64(least)/float64(p.Schema.Size()), int(least), int(p.Schema.Size()))
}

// about names the state that an answer was for, if it was for any.
func (p *panel) about(bad badAnswer) string {
	turn := 0
	for _, copies := range p.seats {
		turn = max(turn, slices.Index(copies, bad.process))
	}
	index := (bad.number/p.perBlock*p.copies+uint64(turn))*p.perBlock + bad.number%p.perBlock
	for state := range p.Schema.All() {
		if index == 0 {
			return fmt.Sprintf(", for the state %.500s", state)
		}
		index--
	}
	return ""
}
