package forge

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

// A lab runs the user's commands, one in each room at a time. Its first failure
// ends all work: later answers have no verdict, and each stage is followed by a look at err.
type lab struct {
	Options
	result      *Result
	ctx         context.Context
	cancel      context.CancelCauseFunc
	rooms       chan *room
	runs, spent atomic.Int64
	pool        pool
}

// A room is a scratch folder for one worker.
type room struct {
	dir, temp string
	places    map[string]*specimen.Place
}

func newLab(ctx context.Context, options Options, result *Result) *lab {
	l := &lab{Options: options, result: result, rooms: make(chan *room, options.Workers)}
	l.ctx, l.cancel = context.WithCancelCause(ctx)
	for i := range options.Workers {
		dir := filepath.Join(string(options.Scratch), strconv.Itoa(i))
		r := &room{dir: filepath.Join(dir, "in"), temp: filepath.Join(dir, "tmp"), places: map[string]*specimen.Place{}}
		l.check(l.Scratch.MkdirAll(r.temp))
		l.rooms <- r
	}
	return l
}

func (l *lab) err() error { return context.Cause(l.ctx) }

// check ends the run if there is an error, and reports whether there is none.
func (l *lab) check(err error) bool {
	if err != nil {
		l.cancel(err)
	}
	return err == nil
}

func (l *lab) abs(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.Dir, path)
}

// inRoom does some work in a free room.
func (l *lab) inRoom(work func(*room)) {
	r := <-l.rooms
	defer func() { l.rooms <- r }()
	if l.err() == nil {
		work(r)
	}
}

// lay puts a specimen in the room, under its own name, and returns its path.
func (l *lab) lay(r *room, s *specimen.Specimen) string {
	if r.places[s.Name] == nil {
		r.places[s.Name] = &specimen.Place{In: l.Scratch, Path: filepath.Join(r.dir, s.Name)}
	}
	l.check(r.places[s.Name].Lay(s))
	return r.places[s.Name].Path
}

func (r *room) env() []string { return []string{"TMPDIR=" + r.temp} }

// judge runs the verifier on a fixture. stdout may be nil.
func (l *lab) judge(r *room, f detector.Fixture, limits proc.Limits, stdout io.Writer) detector.Answer {
	answer, err := l.Verifier.Ask(l.ctx, detector.Setting{Dir: l.Dir, Env: r.env(), Limits: limits, Procs: l.Procs, Stdout: stdout}, f)
	if start, ok := errors.AsType[*detector.StartError](err); ok {
		err = mutant.Invalidf(mutant.ToolFailed, "%v", start).WithHint("%s", cmp.Or(start.Hint, "install it, or correct the command"))
	}
	l.check(err)
	l.runs.Add(1)
	l.spent.Add(int64(answer.Ended.Elapsed))
	// What a verifier unpacks and leaves would otherwise pile up, run after run.
	left, _ := os.ReadDir(r.temp)
	for _, entry := range left {
		_ = l.Scratch.Remove(filepath.Join(r.temp, entry.Name()))
	}
	return answer
}

// each does work for every index, on all workers, and shows the progress of a phase.
func (l *lab) each(phase string, n int, work func(i int)) { l.eachOf(phase, 0, n, n, work) }

// eachOf is each for one batch of a phase, of whose total some was done before.
func (l *lab) eachOf(phase string, before, n, total int, work func(i int)) {
	if before == 0 {
		l.Progress.Phase(phase)
	}
	var next, done atomic.Int64
	var group sync.WaitGroup
	// One more than there are rooms, so that the next tamper is ready when a room is free.
	for range min(n, l.Workers+1) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && l.err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
				finished := before + int(done.Add(1))
				l.Progress.Advance(float64(finished)/float64(total), finished, total)
			}
		})
	}
	group.Wait()
}
