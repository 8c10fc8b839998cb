package trial

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"
)

// These tests use synctest's fake clock, so their sleeps take no time.

func newPool(workers int) *pool {
	p := &pool{size: max(1, workers)}
	for i := range p.size {
		p.free = append(p.free, &Worker{Index: i})
	}
	return p
}

func TestExclusiveTrialsRunAlone(t *testing.T) {
	type visit struct {
		exclusive  bool
		wait, stay int

		enter, leave int // in the order of all events
		worker       *Worker
		toldAlone    bool
	}
	rapid.Check(t, func(rt *rapid.T) {
		workers := rapid.IntRange(1, 4).Draw(rt, "workers")
		visits := rapid.SliceOfN(rapid.Custom(func(rt *rapid.T) *visit {
			return &visit{exclusive: rapid.Bool().Draw(rt, "exclusive"), wait: rapid.IntRange(0, 20).Draw(rt, "wait"), stay: rapid.IntRange(1, 5).Draw(rt, "stay")}
		}), 1, 20).Draw(rt, "visits")
		synctest.Test(t, func(t *testing.T) {
			p := newPool(workers)
			var mu sync.Mutex
			events := 0
			tick := func() int {
				mu.Lock()
				defer mu.Unlock()
				events++
				return events
			}
			var all sync.WaitGroup
			for i, v := range visits {
				all.Go(func() {
					time.Sleep(time.Duration(v.wait))
					v.worker, _ = p.acquire(t.Context(), v.exclusive, i)
					v.enter = tick()
					time.Sleep(time.Duration(v.stay))
					v.leave = tick()
					v.toldAlone = p.release(v.worker)
				})
			}
			all.Wait()
		})
		for i, v := range visits {
			if v.exclusive && !v.toldAlone {
				rt.Fatalf("exclusive visit %d was told that it was not alone", i)
			}
			for j, other := range visits {
				if i != j && v.enter < other.leave && other.enter < v.leave && (v.toldAlone || v.worker == other.worker) {
					rt.Fatalf("visit %d, %+v, overlapped %d", i, *v, j)
				}
			}
		}
	})
}

func TestSharedTrialsGoFirstAndByPriority(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPool(1)
		held, _ := p.acquire(t.Context(), false, 0)
		var order []int
		for _, priority := range []int{1, 4, -1, 3, 2, 6} {
			go func() {
				worker, _ := p.acquire(t.Context(), priority%2 != 0, priority)
				order = append(order, priority)
				p.release(worker)
			}()
			synctest.Wait()
		}
		p.release(held)
		synctest.Wait()
		if want := []int{2, 4, 6, -1, 1, 3}; !slices.Equal(order, want) {
			t.Errorf("got %v, want %v", order, want)
		}
	})
}

func TestSharedTrialsUseAllWorkersAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, inside := newPool(3), make(chan *Worker, 4)
		for range 4 {
			go func() {
				worker, _ := p.acquire(t.Context(), false, 0)
				inside <- worker
			}()
		}
		synctest.Wait()
		if len(inside) != 3 {
			t.Errorf("%d got in, want 3", len(inside))
		}
		if p.release(<-inside) {
			t.Error("a shared trial was told that it was alone")
		}
	})
}

func TestACancelledWaitFreesItsWorker(t *testing.T) {
	p, cause := newPool(1), errors.New("stop")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if worker, err := p.acquire(ctx, true, 0); worker != nil || !errors.Is(err, cause) || len(p.free) != 1 {
		t.Errorf("got worker %v and error %v, with %d free", worker, err, len(p.free))
	}
}
