package javascript

import (
	"path/filepath"
	"sync"

	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A workshop has mirrors for what comes before the trials: building, and asking a runner for its files.
type workshop struct {
	part *part
	mu   sync.Mutex
	// woven has the part's tailored files as they were when it was made, which were so many.
	woven, plain *scratch.Mirror
	tailored     int
}

// enter returns a mirror, restored, as a trial. Unless there is an error, the caller must leave.
func (w *workshop) enter(woven bool) (tr trial.Trial, err error) {
	w.mu.Lock()
	p, mirror := w.part, &w.plain
	if woven {
		if mirror = &w.woven; w.tailored != len(p.tailored) {
			w.woven, w.tailored = nil, len(p.tailored)
		}
	}
	if *mirror == nil {
		*mirror, err = w.make(woven)
	}
	if err == nil {
		tr = trial.Trial{Mirror: (*mirror).Root, Home: (*mirror).Home, TempDir: p.NewFolder()}
		if !woven {
			tr.Edit = trial.Plain
		}
		err = (*mirror).Restore()
	}
	if err != nil {
		w.leave()
	}
	return tr, err
}

func (w *workshop) leave() { w.mu.Unlock() }

func (w *workshop) make(woven bool) (*scratch.Mirror, error) {
	p := w.part
	snapshot, err := (&sweep.Build{Root: p.stage.Root, Scratch: string(p.Scratch), Tailored: p.tailored}).Snapshot(woven)
	if err != nil {
		return nil, err
	}
	return p.Scratch.Mirror(snapshot, filepath.Join(p.NewFolder(), "w"))
}
