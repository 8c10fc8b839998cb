package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/naysay/naysay/internal/workspace/scratch"
)

// Extract writes the tree of d's merge base to an empty folder, ready to build: where the
// base has nothing, the work tree's ignored files and submodules are put in as
// they are now. They are copied, or linked if they are large. temp is a folder
// for git's temporary files, and may be the one that Diff had.
func (c Checkout) Extract(ctx context.Context, d *Diff, into scratch.Dir, temp string) error {
	r, err := c.open(ctx)
	if err != nil {
		return err
	}
	dest := string(into)
	extras, err := r.extras(ctx)
	if err != nil {
		return err
	}
	box, err := r.sandbox(temp)
	if err != nil {
		return err
	}
	// Not "git archive", which obeys export-ignore and export-subst.
	if _, err := box.run(ctx, "read-tree", "--no-recurse-submodules", d.Base); err != nil {
		return err
	}
	if _, err := box.run(ctx, "checkout-index", "--all", "--prefix="+filepath.ToSlash(dest)+"/"); err != nil {
		return err
	}
	f := filler{top: r.top, dest: dest, in: into, left: allCopies}
	for _, path := range extras {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		// What was generated for a package that the base lacks would not build there.
		// And to write below a link would be to write wherever that leads.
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

// extras lists the submodules and what is ignored, whole folders where it can.
func (r *repo) extras(ctx context.Context) ([]string, error) {
	entries, err := r.list(ctx)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, e := range entries {
		if e.submodule() {
			paths = append(paths, e.path)
		}
	}
	ignored, err := r.run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return append(paths, strings.FieldsFunc(ignored, isNUL)...), err
}

// A bulk is an amount to copy.
type bulk struct{ entries, bytes int64 }

// Copies are better than links: go:embed refuses a link, and a test may write
// through one. But node_modules or a folder of builds would take too long.
var (
	oneCopy   = bulk{5_000, 64 << 20}
	allCopies = bulk{10_000, 128 << 20}
)

// A filler puts parts of the work tree at top into the gaps of the tree at dest.
type filler struct {
	top, dest string
	in        scratch.Dir
	left      bulk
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
		f.left = bulk{f.left.entries - size.entries, f.left.bytes - size.bytes}
		if f.copy(rel) == nil {
			return nil
		}
		// What cannot be read, such as a container's volume, is seldom needed to build.
		if err := f.in.Remove(to); err != nil {
			return err
		}
	}
	return f.in.Symlink(from, to)
}

// measure reports whether root is small enough to copy, and stops as soon as it is not.
func (f *filler) measure(root string) (size bulk, ok bool) {
	ok = true
	_ = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			if info, err := d.Info(); err == nil {
				size.bytes += info.Size()
			}
		}
		size.entries++
		// A folder that holds dest would be copied into itself without end.
		if path == f.dest || size.entries > min(oneCopy.entries, f.left.entries) || size.bytes > min(oneCopy.bytes, f.left.bytes) {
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
				target = resolve(filepath.Dir(from), target) // it leaves the tree, and must end where it did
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
