package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/naysay/naysay/internal/workspace/scratch"
)

// Diff compares the merge base of ref and HEAD with the work tree: what is
// committed, staged, unstaged or untracked, with renames followed. temp is a
// folder for git's temporary files. What the user can mend is a *usage.Error.
func (c Checkout) Diff(ctx context.Context, ref, temp string) (*Diff, error) {
	r, err := c.open(ctx)
	if err != nil {
		return nil, err
	}
	var base string
	var baseErr error
	var search sync.WaitGroup
	search.Go(func() { base, baseErr = r.mergeBase(ctx, ref) })
	entries, err := r.list(ctx)
	if err == nil {
		err = r.checkVisible(ctx, entries)
	}
	search.Wait()
	if baseErr != nil {
		return nil, baseErr
	}
	if err != nil {
		return nil, err
	}

	private, err := r.withTempIndex(temp)
	if err != nil {
		return nil, err
	}
	// Start from a copy of the user's index, so that git need not read unchanged files. The copy keeps its
	// modification time, which git uses to spot entries that are too recent to trust.
	if err := scratch.Dir(filepath.Dir(private.index)).CopyFile(r.index, private.index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err := private.indexHiddenFiles(ctx, entries, base); err != nil {
		return nil, err
	}
	leftOut, excludes, err := private.changesLeftOut(ctx, r.sparseness(entries), base)
	if err != nil {
		return nil, err
	}
	changes, err := private.changes(ctx, base, excludes)
	if err != nil {
		return nil, err
	}
	diff := &Diff{Top: r.top, Base: base, Changes: append(changes, leftOut...)}
	for _, change := range leftOut {
		diff.LeftOut = append(diff.LeftOut, cmp.Or(change.New, change.Old))
	}
	return diff, nil
}

// maxArguments is how many bytes of arguments fit on a command line on every system.
const maxArguments = 24 << 10

// indexHiddenFiles adds to the temporary index the files that git diff would skip: untracked ones, and
// those marked skip-worktree or assume-unchanged. The new entries have no size or time, so git reads each
// file itself. Unlike "git add", this writes no objects.
func (r *repo) indexHiddenFiles(ctx context.Context, entries []entry, base string) error {
	var hidden []string
	var untracked []entry
	for _, e := range entries {
		switch {
		case e.untracked():
			untracked = append(untracked, e)
		case e.skipped() && !exists(r.abs(e.path)): // outside a sparse checkout, not deleted
		case e.skipped() || e.assumed():
			hidden = append(hidden, e.mode+","+e.object+","+e.path)
		}
	}
	paths, err := r.expand(ctx, untracked)
	if err != nil {
		return err
	}
	for _, path := range paths {
		rel, _ := filepath.Rel(r.top, path)
		// The entry's object id is a dummy. It must exist locally, or a partial clone would try to fetch
		// it.
		hidden = append(hidden, "100644,"+base+","+filepath.ToSlash(rel))
	}
	for len(hidden) > 0 {
		// Git's checks for unsafe file names are off: the files exist already, and nothing is checked out.
		args := []string{"-c", "core.protectNTFS=false", "-c", "core.protectHFS=false", "update-index", "--add", "--replace"}
		for size := 0; len(hidden) > 0 && size < maxArguments; hidden = hidden[1:] {
			args = append(args, "--cacheinfo", hidden[0])
			size += len(" --cacheinfo ") + len(hidden[0])
		}
		if _, err := r.run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// maxText is the size of the largest file whose lines are compared.
const maxText = 8 << 20

func (r *repo) changes(ctx context.Context, base string, excludes []string) ([]Change, error) {
	patches, err := r.compare(ctx, append([]string{base, "--"}, excludes...)...)
	if err != nil {
		return nil, err
	}
	// .gitattributes can mark a source file as binary, which hides its changed lines. Diff those files
	// again with --text. Passing --text the first time would print every new file, however large.
	again := false
	textArgs := append([]string{"--text", "--diff-filter=MR", base, "--"}, excludes...)
	for _, p := range patches {
		if !p.binary {
			continue
		}
		if info, err := os.Lstat(r.abs(p.New)); err == nil && info.Size() > maxText {
			textArgs = append(textArgs, ":(exclude,literal)"+p.Old, ":(exclude,literal)"+p.New)
		} else {
			again = true
		}
	}
	hunks := map[string][]Hunk{}
	if again {
		texts, err := r.compare(ctx, textArgs...)
		if err != nil {
			return nil, err
		}
		for _, p := range texts {
			hunks[p.New] = p.Hunks
		}
	}
	var changes []Change
	for _, p := range patches {
		if p.binary {
			p.Hunks = hunks[p.New]
		}
		if p.Old != "" {
			p.Old = r.abs(p.Old)
		}
		if p.New != "" {
			p.New = r.abs(p.New)
		}
		changes = append(changes, p.Change)
	}
	return changes, nil
}

// diffIndex is the diff command. As plumbing it ignores most of the user's settings, and its flags
// override the rest.
var diffIndex = []string{
	"-c", "core.quotePath=true", "-c", "core.bigFileThreshold=" + strconv.Itoa(maxText),
	"diff-index", "--patch", "--unified=0", "--inter-hunk-context=0", "--no-prefix", "--irreversible-delete",
	"--find-renames", "-l5000", "--diff-algorithm=myers", "--indent-heuristic",
	"--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none", "--submodule=short",
}

func (r *repo) compare(ctx context.Context, args ...string) ([]patch, error) {
	out, err := r.run(ctx, slices.Concat(diffIndex, args)...)
	if err != nil {
		return nil, err
	}
	return parsePatches(out)
}
