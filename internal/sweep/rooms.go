package sweep

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A room is where one worker runs trials.
type room struct {
	in  scratch.Dir
	dir string
	// mirrors has one for each snapshot, made on first use.
	mirrors map[*scratch.Snapshot]*scratch.Mirror
	// entry is the room's place in the order of all entries, and vacant says
	// that no other room was in use at that moment.
	entry  int
	vacant bool
}

// mirror returns the room's mirror of a snapshot, restored.
func (r *room) mirror(of *scratch.Snapshot) (*scratch.Mirror, error) {
	if r.mirrors[of] == nil {
		mirror, err := r.in.Mirror(of, r.dir+string(rune('a'+len(r.mirrors))))
		if err != nil {
			return nil, err
		}
		r.mirrors[of] = mirror
	}
	return r.mirrors[of], r.mirrors[of].Restore()
}

// rooms schedules trials. Most share the machine; one that must not collide
// with any other has it alone. Those wait until the sharers run out, and then
// go one after another, so the workers are drained once and not each time.
type rooms struct {
	mu      sync.Mutex
	size    int
	free    []*room
	sharers []*ticket
	loners  []*ticket
	// lonely is set while the loners have the machine.
	lonely  bool
	entries int
}

type ticket struct {
	priority int // lowest first
	granted  chan *room
}

func newRooms(workers int, dir scratch.Dir) *rooms {
	r := &rooms{size: workers}
	for i := range workers {
		r.free = append(r.free, &room{in: dir, dir: filepath.Join(string(dir), "w"+strconv.Itoa(i)), mirrors: map[*scratch.Snapshot]*scratch.Mirror{}})
	}
	return r
}

// enter waits for a room.
func (r *rooms) enter(ctx context.Context, alone bool, priority int) (*room, error) {
	t := &ticket{priority, make(chan *room, 1)}
	queue := &r.sharers
	if alone {
		queue = &r.loners
	}
	r.mu.Lock()
	at, _ := slices.BinarySearchFunc(*queue, priority+1, func(t *ticket, p int) int { return t.priority - p })
	*queue = slices.Insert(*queue, at, t)
	r.grant()
	r.mu.Unlock()
	// No need to watch ctx: once it ends, every holder leaves at once.
	room := <-t.granted
	if ctx.Err() != nil {
		r.leave(room)
		return nil, context.Cause(ctx)
	}
	return room, nil
}

// leave frees a room, and reports whether its holder had the machine to itself throughout.
func (r *rooms) leave(room *room) (alone bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	alone = room.vacant && room.entry == r.entries
	r.free = append(r.free, room)
	r.grant()
	return alone
}

func (r *rooms) grant() {
	if len(r.free) == r.size {
		r.lonely = len(r.loners) > 0 && (r.lonely || len(r.sharers) == 0)
		if r.lonely {
			r.admit(&r.loners)
		}
	}
	for !r.lonely && len(r.free) > 0 && len(r.sharers) > 0 {
		r.admit(&r.sharers)
	}
}

func (r *rooms) admit(queue *[]*ticket) {
	last := len(r.free) - 1
	room := r.free[last]
	r.entries++
	room.entry, room.vacant = r.entries, len(r.free) == r.size
	r.free = r.free[:last]
	(*queue)[0].granted <- room
	*queue = (*queue)[1:]
}
