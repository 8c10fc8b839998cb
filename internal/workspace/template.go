package workspace

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Template is what workspaces are made from: a project, and the files that
// differ in a mirror of it. It must be complete before the first mirror is made.
type Template struct {
	// Root is the folder that mirrors copy.
	Root string
	// Scratch holds all mirrors and temporary folders. If it lies within Root, it is not copied.
	Scratch scratch.Dir
	// Procs starts the processes of trials.
	Procs *proc.Family
	// Sandbox contains them. Writable has folders of naysay's own, outside Scratch, that it must let them write to.
	Sandbox  *sandbox.Sandbox
	Writable []string
	// Needed has the files that a mirror must have copies of, however large the project is.
	Needed []string
	// Woven maps a path below Root to the file that a woven mirror has in its place.
	Woven map[string]string
	// PerWorkspace has the entries whose content depends on the workspace's Home,
	// by their paths below Root. All mirrors get the links; only woven ones get the files.
	PerWorkspace map[string]scratch.Generated

	woven, plain listing
	folders      atomic.Int64

	mu       sync.Mutex
	lastEdit time.Time
}

// A listing is a snapshot of the project, taken when it is first needed.
type listing struct {
	once     sync.Once
	snapshot *scratch.Snapshot
	err      error
}

// InPlace returns a workspace that runs trials at the project's own path. Only the box protects that.
func (t *Template) InPlace(box *sandbox.Box) Workspace { return Workspace{Template: t, Box: box} }

// NewMirror returns a workspace with a woven or a plain mirror, under a name that is unused in the
// box's folder. The mirror is empty until the first Restore.
func (t *Template) NewMirror(box *sandbox.Box, name string, woven bool) (Workspace, error) {
	snapshot, err := t.snapshot(woven)
	if err != nil {
		return Workspace{}, err
	}
	mirror, err := t.Scratch.Mirror(snapshot, filepath.Join(box.Dir, name))
	if err != nil {
		return Workspace{}, fmt.Errorf("mirroring the subject: %w", err)
	}
	return Workspace{Template: t, Box: box, Mirror: mirror.Root, Home: mirror.Home, mirror: mirror}, nil
}

func (t *Template) snapshot(woven bool) (*scratch.Snapshot, error) {
	l, replaced := &t.plain, map[string]string(nil)
	if woven {
		l, replaced = &t.woven, t.Woven
	}
	l.once.Do(func() {
		l.snapshot, l.err = scratch.Snap(t.Root, scratch.Choices{Replace: replaced, Omit: []string{string(t.Scratch)}, Needed: slices.AppendSeq(slices.Clip(t.Needed), maps.Keys(t.PerWorkspace))})
		for path, entry := range t.PerWorkspace {
			if l.err == nil && (woven || entry.Link) {
				l.err = l.snapshot.Generate(path, entry)
			}
		}
	})
	if l.err != nil {
		return nil, fmt.Errorf("copying %s: %w", t.Root, l.err)
	}
	return l.snapshot, nil
}

// nextEditTime returns a modification time at least a second after the last one.
// Caches of compiled code, such as Python's, recognise a source file by its size
// and its time in seconds, so two edits that shared a second could be mixed up.
func (t *Template) nextEditTime() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastEdit = slices.MaxFunc([]time.Time{t.lastEdit.Add(time.Second), time.Now()}, time.Time.Compare)
	return t.lastEdit
}
