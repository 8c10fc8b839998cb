package git

import (
	"context"
	"path"
	"slices"
	"strings"
)

// A sparseness says what a sparse checkout leaves out. A partial clone would have to fetch the contents of those files,
// and nothing that runs in the work tree can need them.
type sparseness struct {
	// present is true for each file of the index that the work tree is meant to have, and for each folder with such a
	// file. It is false for the index's other files and folders.
	present map[string]bool
	any     bool
}

func (r *repo) sparseness(entries []entry) sparseness {
	s := sparseness{present: map[string]bool{}}
	absent := func(e entry) bool { return e.skipped() && !exists(r.abs(e.path)) }
	if s.any = slices.ContainsFunc(entries, absent); !s.any {
		return s
	}
	for _, e := range entries {
		here := !absent(e)
		for name := strings.TrimSuffix(e.path, "/"); name != "."; name = path.Dir(name) {
			s.present[name] = s.present[name] || here
		}
	}
	return s
}

// Absent returns the absolute paths of the tracked files and folders that a sparse checkout leaves out. It returns
// none if Dir is not in a work tree.
func (c Checkout) Absent(ctx context.Context) map[string]bool {
	r, err := c.open(ctx)
	if err != nil {
		return nil
	}
	entries, _ := r.list(ctx)
	absent := map[string]bool{}
	for name, present := range r.sparseness(entries).present {
		if !present {
			absent[r.abs(name)] = true
		}
	}
	return absent
}

// leftOut returns the outermost of a path and its folders that the checkout leaves out, or "" if there is none. The
// path need not be in the index.
func (s sparseness) leftOut(name string) (outermost string) {
	for ; s.any && name != "."; name = path.Dir(name) {
		if present, known := s.present[name]; known && !present {
			outermost = name
		}
	}
	return outermost
}

// changesLeftOut returns the changes to files that the checkout leaves out, with no lines, and the pathspecs that keep
// them out of a diff. It reads no file's content.
func (r *repo) changesLeftOut(ctx context.Context, s sparseness, base string) (changes []Change, excludes []string, _ error) {
	if !s.any {
		return nil, nil, nil
	}
	out, err := r.run(ctx, "diff-index", "--cached", "--name-status", "--no-renames", "-z", base, "--")
	for pair := range slices.Chunk(strings.FieldsFunc(out, isNUL), 2) {
		name := pair[len(pair)-1]
		if s.leftOut(name) == "" {
			continue
		}
		c := Change{Old: r.abs(name), New: r.abs(name)}
		if pair[0] == "A" {
			c.Old = ""
		} else if pair[0] == "D" {
			c.New = ""
		}
		changes, excludes = append(changes, c), append(excludes, ":(exclude,literal)"+s.leftOut(name))
	}
	return changes, slices.Compact(excludes), err
}
