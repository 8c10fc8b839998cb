package git

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/usage"
)

// A WorkTree is the state of a whole checkout. Its paths are absolute.
type WorkTree struct {
	Top string
	// Commit is empty if the repository has no commit yet.
	Commit string
	// Tracked includes the files of submodules. Untracked leaves out ignored files.
	Tracked, Untracked []string
	// Changed has the tracked files that differ from Commit, or are marked skip-worktree or
	// assume-unchanged.
	Changed []string
	// Origin is the URL of the remote "origin", if there is one. It may contain a password.
	Origin string
}

// ErrNoWorkTree says that a folder is in no checkout, or in a part of one that git ignores.
var ErrNoWorkTree = errors.New("not in a git work tree")

// WorkTree describes the checkout around Dir.
func (c Checkout) WorkTree(ctx context.Context) (*WorkTree, error) {
	r, err := c.open(ctx)
	var entries []entry
	if err == nil {
		if entries, err = r.list(ctx); err == nil {
			err = r.checkVisible(ctx, entries)
		}
	}
	if _, none := errors.AsType[*usage.Error](err); none {
		return nil, ErrNoWorkTree
	}
	if err != nil {
		return nil, err
	}
	w := &WorkTree{Top: r.top}
	w.Commit, _ = r.commit(ctx, "HEAD")
	origin, _ := r.run(ctx, "config", "--get", "remote.origin.url")
	w.Origin = strings.TrimSpace(origin)
	for _, e := range entries {
		if e.assumed() || e.skipped() {
			w.Changed = append(w.Changed, r.abs(e.path))
		}
	}
	status, failure := r.run(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignore-submodules=none")
	for record := range strings.FieldsFuncSeq(status, isNUL) {
		if !strings.HasPrefix(record, "??") {
			w.Changed = append(w.Changed, r.abs(record[len("XY "):]))
		}
	}
	if w.Tracked, err = r.expand(ctx, slices.DeleteFunc(slices.Clone(entries), entry.untracked)); err == nil {
		w.Untracked, err = r.expand(ctx, slices.DeleteFunc(entries, func(e entry) bool { return !e.untracked() }))
	}
	return w, errors.Join(failure, err)
}

// Name returns the "owner/name" at the end of the origin's URL, or "" if there is none.
func (w *WorkTree) Name() string {
	address := strings.TrimSuffix(strings.TrimRight(w.Origin, "/"), ".git")
	// Drop everything before the path, since it may contain a password.
	if _, rest, ok := strings.Cut(address, "://"); ok {
		_, address, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "/")
	} else if _, rest, ok := strings.Cut(address, ":"); ok {
		address = rest
	}
	if address == "" {
		return ""
	}
	return path.Join(path.Base(path.Dir(address)), path.Base(address))
}
