package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/usage"
)

// Files returns the sorted absolute paths of all files in the work tree that git does not ignore. That
// includes deleted tracked files, untracked files, and the files of submodules and nested repositories. ok
// is false if Dir is not in a work tree, is itself ignored, or git fails.
func (c Checkout) Files(ctx context.Context) (paths []string, ok bool) {
	r, err := c.open(ctx)
	if err != nil {
		return nil, false
	}
	entries, err := r.list(ctx)
	if err != nil || r.checkVisible(ctx, entries) != nil {
		return nil, false
	}
	if paths, err = r.expand(ctx, entries); err != nil {
		return nil, false
	}
	slices.Sort(paths)
	return slices.Compact(paths), true // a file in conflict is listed once for each side
}

// An entry is a file, a submodule or a nested repository, as ls-files lists it.
type entry struct {
	// tag is '?' if untracked, 'S' if skip-worktree, and in lower case if assume-unchanged.
	tag                byte
	mode, object, path string
}

func (e entry) untracked() bool { return e.tag == '?' }
func (e entry) skipped() bool   { return e.tag == 'S' || e.tag == 's' }
func (e entry) assumed() bool   { return 'a' <= e.tag && e.tag <= 'z' }
func (e entry) submodule() bool { return e.mode == "160000" }
func (e entry) nested() bool    { return strings.HasSuffix(e.path, "/") }

func (r *repo) list(ctx context.Context) ([]entry, error) {
	out, err := r.run(ctx, "ls-files", "-z", "-v", "--stage", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	return parseEntries(out)
}

// parseEntries reads records of the forms "? path" and "H mode object stage\tpath".
func parseEntries(out string) ([]entry, error) {
	var entries []entry
	for record := range strings.FieldsFuncSeq(out, isNUL) {
		e := entry{tag: record[0]}
		if path, ok := strings.CutPrefix(record, "? "); ok {
			e.path = path
		} else if head, path, _ := strings.Cut(record, "\t"); strings.Count(head, " ") == 3 {
			fields := strings.Split(head, " ")
			e.mode, e.object, e.path = fields[1], fields[2], path
		}
		if !filepath.IsLocal(e.path) {
			return nil, fmt.Errorf("git ls-files printed %q, which names no file in the work tree", record)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func isNUL(r rune) bool { return r == 0 }

// checkVisible returns a usage error if git ignores the checkout's folder, since no change there would
// show in a diff.
func (r *repo) checkVisible(ctx context.Context, entries []entry) error {
	rel, err := filepath.Rel(r.top, r.dir)
	if err != nil {
		return err
	}
	prefix := strings.TrimPrefix(filepath.ToSlash(rel)+"/", "./")
	// A rule may ignore a folder's contents but not the folder, so first check that git lists some file in
	// it.
	if slices.ContainsFunc(entries, func(e entry) bool { return strings.HasPrefix(e.path, prefix) }) {
		if prefix == "" {
			return nil
		}
		// Without --no-index, a single force-added file would make the folder count as not ignored.
		_, err := r.run(ctx, "check-ignore", "--quiet", "--no-index", "./"+filepath.ToSlash(rel))
		if answeredNo(err) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return usage.Errorf("the repository at %s ignores the files in %s, so they would all look unchanged", r.top, r.dir).
		WithHint("find the rule with `git check-ignore -v --no-index FILE` and remove it, or sweep without --diff")
}

// expand returns the absolute paths of the files that entries stand for.
func (r *repo) expand(ctx context.Context, entries []entry) ([]string, error) {
	var paths []string
	for _, e := range entries {
		if !e.submodule() && !e.nested() {
			paths = append(paths, r.abs(e.path))
			continue
		}
		inside, err := r.filesInside(ctx, r.abs(e.path))
		if err != nil {
			return nil, err
		}
		paths = append(paths, inside...)
	}
	return paths, nil
}

func (r *repo) filesInside(ctx context.Context, top string) ([]string, error) {
	if !exists(filepath.Join(top, ".git")) {
		return walk(top) // a submodule that is not checked out: no repository lists what lies there
	}
	inner, err := r.nested(ctx, top)
	if err != nil {
		return nil, err
	}
	entries, err := inner.list(ctx)
	if err != nil {
		return nil, err
	}
	return inner.expand(ctx, entries)
}

func walk(root string) (paths []string, err error) {
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			paths = append(paths, path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return paths, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// Ignored returns the absolute paths of the files and whole folders below Dir that git ignores. It returns none if
// Dir is not in a work tree, or is itself ignored.
func (c Checkout) Ignored(ctx context.Context) (paths []string) {
	out, _ := c.run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	for name := range strings.SplitSeq(out, "\x00") {
		if path := filepath.Join(c.Dir, name); path != c.Dir && fspath.Within(c.Dir, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
