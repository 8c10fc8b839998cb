package sweep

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

// Time in these tests is synctest's, so their sleeps take none.

func TestLonersAreAlone(t *testing.T) {
	type visit struct {
		loner      bool
		wait, stay int

		enter, leave int // in the order of all events
		room         *room
		toldAlone    bool
	}
	rapid.Check(t, func(rt *rapid.T) {
		workers := rapid.IntRange(1, 4).Draw(rt, "workers")
		visits := rapid.SliceOfN(rapid.Custom(func(rt *rapid.T) *visit {
			return &visit{loner: rapid.Bool().Draw(rt, "loner"), wait: rapid.IntRange(0, 20).Draw(rt, "wait"), stay: rapid.IntRange(1, 5).Draw(rt, "stay")}
		}), 1, 20).Draw(rt, "visits")
		synctest.Test(t, func(t *testing.T) {
			r := newRooms(workers, "")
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
					v.room, _ = r.enter(t.Context(), v.loner, i)
					v.enter = tick()
					time.Sleep(time.Duration(v.stay))
					v.leave = tick()
					v.toldAlone = r.leave(v.room)
				})
			}
			all.Wait()
		})
		for i, v := range visits {
			if v.loner && !v.toldAlone {
				rt.Fatalf("loner %d was told that it had company", i)
			}
			for j, other := range visits {
				if i != j && v.enter < other.leave && other.enter < v.leave && (v.toldAlone || v.room == other.room) {
					rt.Fatalf("visit %d, %+v, overlapped %d", i, *v, j)
				}
			}
		}
	})
}

func TestSharersGoFirstAndByPriority(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRooms(1, "")
		held, _ := r.enter(t.Context(), false, 0)
		var order []int
		for _, priority := range []int{1, 4, -1, 3, 2, 6} {
			go func() {
				room, _ := r.enter(t.Context(), priority%2 != 0, priority)
				order = append(order, priority)
				r.leave(room)
			}()
			synctest.Wait()
		}
		r.leave(held)
		synctest.Wait()
		if want := []int{2, 4, 6, -1, 1, 3}; !slices.Equal(order, want) {
			t.Errorf("got %v, want %v", order, want)
		}
	})
}

func TestSharersFillTheRoomsAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, inside := newRooms(3, ""), make(chan *room, 4)
		for range 4 {
			go func() {
				room, _ := r.enter(t.Context(), false, 0)
				inside <- room
			}()
		}
		synctest.Wait()
		if len(inside) != 3 {
			t.Errorf("%d got in, want 3", len(inside))
		}
		if r.leave(<-inside) {
			t.Error("a sharer was told that it was alone")
		}
	})
}

func TestCancelledEntryFreesItsRoom(t *testing.T) {
	r, cause := newRooms(1, ""), errors.New("stop")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if room, err := r.enter(ctx, true, 0); room != nil || !errors.Is(err, cause) || len(r.free) != 1 {
		t.Errorf("got room %v and error %v, with %d free", room, err, len(r.free))
	}
}
