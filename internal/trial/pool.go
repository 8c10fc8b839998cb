package trial

import (
	"context"
	"slices"
	"sync"
)

// A pool hands out workers. Shared trials run side by side, one on each worker.
// An exclusive trial runs while all other workers are idle. Exclusive trials wait
// until no shared one is left, and then run one after another, so that the
// workers are drained once for all of them.
type pool struct {
	mu   sync.Mutex
	size int
	free []*Worker
	// shared and exclusive are the queues of waiting callers, in order of priority.
	shared, exclusive []*ticket
	// inExclusive is set while the exclusive queue is being served.
	inExclusive bool
	// turns counts how often a worker has been handed out.
	turns int
}

// A ticket is a caller's place in a queue.
type ticket struct {
	priority int
	granted  chan *Worker
}

// acquire waits for a worker. Within a queue, the lowest priority goes first.
func (p *pool) acquire(ctx context.Context, exclusive bool, priority int) (*Worker, error) {
	t := &ticket{priority, make(chan *Worker, 1)}
	queue := &p.shared
	if exclusive {
		queue = &p.exclusive
	}
	p.mu.Lock()
	at, _ := slices.BinarySearchFunc(*queue, priority+1, func(t *ticket, p int) int { return t.priority - p })
	*queue = slices.Insert(*queue, at, t)
	p.dispatch()
	p.mu.Unlock()
	// There is no need to watch ctx here: when it ends, running trials stop and release their workers.
	w := <-t.granted
	if ctx.Err() != nil {
		p.release(w)
		return nil, context.Cause(ctx)
	}
	return w, nil
}

// release frees a worker, and reports whether all others were idle for as long as it was held.
func (p *pool) release(w *Worker) (alone bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	alone = w.startedAlone && w.turn == p.turns
	p.free = append(p.free, w)
	p.dispatch()
	return alone
}

// dispatch gives free workers to the callers whose turn it is.
func (p *pool) dispatch() {
	if len(p.free) == p.size {
		p.inExclusive = len(p.exclusive) > 0 && (p.inExclusive || len(p.shared) == 0)
		if p.inExclusive {
			p.grant(&p.exclusive)
		}
	}
	for !p.inExclusive && len(p.free) > 0 && len(p.shared) > 0 {
		p.grant(&p.shared)
	}
}

// grant gives a worker to the first caller in a queue. It takes the one that
// was freed last, which is the likeliest to have a mirror and a warm runner.
func (p *pool) grant(queue *[]*ticket) {
	last := len(p.free) - 1
	w := p.free[last]
	p.turns++
	w.turn, w.startedAlone = p.turns, len(p.free) == p.size
	p.free = p.free[:last]
	(*queue)[0].granted <- w
	*queue = (*queue)[1:]
}
