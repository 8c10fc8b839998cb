package sweep

import (
	"errors"
	"fmt"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// snapshot returns the tree that trials with such an edit run in. Each is listed once.
func (e *engine) snapshot(edit trial.Edit) (*scratch.Snapshot, error) {
	if edit.IsPlain() {
		return e.plainTree()
	}
	return e.wovenTree()
}

// Snapshot lists the tree that mirrors copy, woven or plain.
func (b *Build) Snapshot(woven bool) (*scratch.Snapshot, error) {
	files := b.Files
	if !woven {
		files = nil
	}
	snapshot, err := scratch.Snap(b.Root, files, b.Scratch)
	for path, tailored := range b.Tailored {
		if err == nil && (woven || tailored.Link) {
			err = snapshot.Tailor(path, tailored)
		}
	}
	if errors.Is(err, scratch.ErrTooLarge) {
		return nil, mutant.Invalidf(mutant.ToolFailed, "these tests run in a copy of %s, which has over %d entries or %d MiB", b.Root, scratch.MaxEntries, scratch.MaxBytes>>20).
			WithHint("sweep a fresh clone, or put a naysay.toml in a smaller folder that holds the code and its tests")
	}
	if err != nil {
		return nil, fmt.Errorf("copying %s: %w", b.Root, err)
	}
	return snapshot, nil
}
