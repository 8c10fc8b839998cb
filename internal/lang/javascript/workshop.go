package javascript

import (
	"path/filepath"
	"sync"

	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace"
)

// A workshop has mirrors for what comes before the trials: building, and asking a runner for its files.
type workshop struct {
	part *part
	mu   sync.Mutex
	// woven has the part's tailored files as they were when it was made, which were so many.
	woven, plain workspace.Workspace
	tailored     int
}

// enter returns a mirror, restored, as a trial. Unless there is an error, the caller must leave.
func (w *workshop) enter(woven bool) (tr trial.Trial, err error) {
	w.mu.Lock()
	p, mirror := w.part, &w.plain
	if woven {
		if mirror = &w.woven; w.tailored != len(p.tailored) {
			w.woven, w.tailored = workspace.Workspace{}, len(p.tailored)
		}
	}
	if mirror.Mirror == "" {
		template := &workspace.Template{Root: p.stage.Root, Scratch: p.Scratch, Procs: p.Procs, PerWorkspace: p.tailored}
		*mirror, err = template.NewMirror(filepath.Join(p.NewFolder(), "w"), woven)
	}
	if err == nil {
		tr.Workspace = *mirror
		tr.TempDir = p.NewFolder()
		if !woven {
			tr.Edit = trial.Plain
		}
		err = tr.Restore()
	}
	if err != nil {
		w.leave()
	}
	return tr, err
}

func (w *workshop) leave() { w.mu.Unlock() }
