package git

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/workspace/scratch"
)

// Extract writes the tree of d's merge base to an empty folder, ready to build. Ignored files and
// submodules are not in that commit, so they are taken from the work tree as it is now: copied, or linked
// if they are large. So are the files of Git LFS that have not changed, and what a sparse checkout leaves out is
// left out here too. temp is a folder for git's temporary files, and may be the one given to Diff.
func (c Checkout) Extract(ctx context.Context, d *Diff, into scratch.Dir, temp string) error {
	r, err := c.open(ctx)
	if err != nil {
		return err
	}
	dest := string(into)
	entries, err := r.list(ctx)
	if err != nil {
		return err
	}
	extras, err := r.extras(ctx, entries)
	if err != nil {
		return err
	}
	private, err := r.withTempIndex(temp)
	if err != nil {
		return err
	}
	// Not "git archive", which obeys export-ignore and export-subst.
	if _, err := private.run(ctx, "read-tree", "--no-recurse-submodules", d.Base); err != nil {
		return err
	}
	large, err := private.checkOut(ctx, d, r.sparseness(entries), dest)
	for _, name := range large {
		err = cmp.Or(err, into.MkdirAll(filepath.Join(dest, filepath.Dir(name))))
	}
	if err != nil {
		return err
	}
	f := filler{top: r.top, dest: dest, in: into, left: maxAllCopies}
	for _, path := range slices.Concat(large, extras) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// Skip a path whose folder the base lacks: files generated for a newer package would not build
		// there. Also skip one below a link, since the write could land outside the copy.
		rel := filepath.Clean(filepath.FromSlash(path))
		parent := filepath.Join(dest, filepath.Dir(rel))
		if real, err := filepath.EvalSymlinks(parent); err != nil || real != parent || !isFolder(parent) {
			continue
		}
		if err := f.fill(rel); err != nil {
			return err
		}
	}
	return nil
}

// checkOut writes the files of the index to dest, except those that are left out, and those of Git LFS that the work
// tree has unchanged. It returns the latter.
func (r *repo) checkOut(ctx context.Context, d *Diff, sparse sparseness, dest string) (large []string, _ error) {
	all, err := r.run(ctx, "ls-files", "-z")
	filtered, failure := r.run(ctx, "ls-files", "-z", ":(attr:filter=lfs)")
	if err := cmp.Or(err, failure); err != nil {
		return nil, err
	}
	unchanged := map[string]bool{}
	for name := range strings.FieldsFuncSeq(filtered, isNUL) {
		unchanged[r.abs(name)] = true
	}
	for _, c := range d.Changes {
		delete(unchanged, c.Old)
	}
	var wanted []byte
	for name := range strings.FieldsFuncSeq(all, isNUL) {
		switch {
		case sparse.leftOut(name) != "":
		case unchanged[r.abs(name)]:
			large = append(large, name)
		default:
			wanted = append(append(wanted, name...), 0)
		}
	}
	list := filepath.Join(filepath.Dir(r.index), "wanted")
	if err := os.WriteFile(list, wanted, 0o600); err != nil {
		return nil, err
	}
	// The old content of a changed file is fetched if it can be. If not, the tests that read it find its pointer.
	_, err = Checkout{r.top, r.procs}.runWith(ctx, r.env, list, "-c", "lfs.skipdownloaderrors=true", "checkout-index", "--stdin", "-z", "--prefix="+filepath.ToSlash(dest)+"/")
	return large, err
}

// extras lists the submodules and the ignored paths. A wholly ignored folder is one path.
func (r *repo) extras(ctx context.Context, entries []entry) ([]string, error) {
	var paths []string
	for _, e := range entries {
		if e.submodule() {
			paths = append(paths, e.path)
		}
	}
	ignored, err := r.run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return append(paths, strings.FieldsFunc(ignored, isNUL)...), err
}

// A treeSize is the size of a tree to copy.
type treeSize struct{ entries, bytes int64 }

// Limits on copying, for one path and for all together. Past them, a path is linked instead. A copy is
// better, since go:embed refuses a link and a test may write through one, but copying node_modules would
// take too long.
var (
	maxOneCopy   = treeSize{5_000, 64 << 20}
	maxAllCopies = treeSize{10_000, 128 << 20}
)

// A filler copies or links paths from the work tree at top into the tree at dest, where dest lacks them.
type filler struct {
	top, dest string
	in        scratch.Dir
	left      treeSize
}

func (f *filler) fill(rel string) error {
	from, to := filepath.Join(f.top, rel), filepath.Join(f.dest, rel)
	switch {
	case filepath.Base(rel) == ".git" || !exists(from) || from == f.dest:
		return nil
	case isFolder(from) && isFolder(to):
		children, err := os.ReadDir(from)
		for _, child := range children {
			err = errors.Join(err, f.fill(filepath.Join(rel, child.Name())))
		}
		return err
	case exists(to):
		return nil
	}
	if size, ok := f.measure(from); ok {
		f.left = treeSize{f.left.entries - size.entries, f.left.bytes - size.bytes}
		if f.copy(rel) == nil {
			return nil
		}
		// The copy failed, perhaps on a container's unreadable volume. A build seldom needs that, so fall
		// back on a link.
		if err := f.in.Remove(to); err != nil {
			return err
		}
	}
	return f.in.Symlink(from, to)
}

// measure reports whether root is small enough to copy, and stops as soon as it is not.
func (f *filler) measure(root string) (size treeSize, ok bool) {
	ok = true
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			if info, err := d.Info(); err == nil {
				size.bytes += info.Size()
			}
		}
		size.entries++
		// A folder that holds dest would be copied into itself without end.
		if path == f.dest || size.entries > min(maxOneCopy.entries, f.left.entries) || size.bytes > min(maxOneCopy.bytes, f.left.bytes) {
			ok = false
			return filepath.SkipAll
		}
		return nil
	})
	return size, ok
}

func (f *filler) copy(rel string) error {
	return filepath.WalkDir(filepath.Join(f.top, rel), func(from string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		rel, _ := filepath.Rel(f.top, from)
		to := filepath.Join(f.dest, rel)
		switch {
		case d.Name() == ".git" && d.IsDir():
			return filepath.SkipDir
		case d.Name() == ".git":
		case d.IsDir():
			return f.in.MkdirAll(to)
		case d.Type().IsRegular():
			return f.in.CopyFile(from, to)
		case d.Type() == fs.ModeSymlink:
			target, err := os.Readlink(from)
			if err != nil {
				return err
			}
			if !filepath.IsLocal(filepath.Join(filepath.Dir(rel), target)) {
				target = resolve(filepath.Dir(from), target) // it points out of the tree, so make it absolute
			}
			return f.in.Symlink(target, to)
		}
		return nil
	})
}

// isFolder does not follow a link.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
