package javascript

import (
	"path/filepath"
	"strconv"
	"sync"

	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace"
)

// setupMirrors has a woven and a plain mirror for work outside trials: building, and asking a runner for
// its files.
type setupMirrors struct {
	part *part
	mu   sync.Mutex
	// perWorkspace is the number of the part's per-workspace files when the woven mirror was made. If that
	// changes, the mirror is made again.
	woven, plain workspace.Workspace
	perWorkspace int
	box          *sandbox.Box
	made         int
}

// enter locks and restores a mirror, and returns a trial that runs in it. Unless there is an error, the
// caller must call leave.
func (w *setupMirrors) enter(woven bool) (tr trial.Trial, err error) {
	w.mu.Lock()
	p, mirror := w.part, &w.plain
	if woven {
		if mirror = &w.woven; w.perWorkspace != len(p.perWorkspace) {
			w.woven, w.perWorkspace = workspace.Workspace{}, len(p.perWorkspace)
		}
	}
	if mirror.Mirror == "" {
		if w.made++; w.box == nil {
			w.box = p.stage.Template.Sandbox.NewBox(filepath.Join(p.NewFolder(), "w"))
		}
		template := &workspace.Template{Root: p.stage.Root, Scratch: p.Scratch, Procs: p.Procs, Needed: p.stage.Template.Needed, PerWorkspace: p.perWorkspace}
		*mirror, err = template.NewMirror(w.box, strconv.Itoa(w.made), woven)
	}
	if err == nil {
		tr.Workspace = *mirror
		tr.TempDir = filepath.Join(w.box.Dir, "tmp")
		if !woven {
			tr.Edit = trial.Plain
		}
		err = tr.Reset()
	}
	if err != nil {
		w.leave()
	}
	return tr, err
}

func (w *setupMirrors) leave() { w.mu.Unlock() }

// finish ends a piece of work. It names the sandbox in its error, if that refused it anything, and tells the cache
// what a build has read. The caller has entered.
func (w *setupMirrors) finish(tr trial.Trial, isBuild bool, err error) error {
	did, _ := w.box.EndTrial(false) // if the box has failed, so has the work in it
	if units := w.part.stage.Units; units != nil && isBuild {
		units.OnBuild(tr, did.Reads)
	}
	return w.part.stage.Template.Sandbox.Explain(err, did.Blocked)
}
