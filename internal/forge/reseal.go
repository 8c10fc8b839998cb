package forge

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/proc"
)

// run runs a --reseal or invariant command, with its placeholders filled in.
func (c *inputCase) run(w *worker, command []string, placeholders *strings.Replacer, how proc.Command) (proc.Result, error) {
	for _, arg := range command {
		how.Args = append(how.Args, placeholders.Replace(arg))
	}
	var err error
	how.Dir, how.Limits = w.InMirror(c.Dir), c.limits
	if how.Args[0], err = detector.Resolve(how.Args[0], how.Dir, nil); err != nil {
		return proc.Result{}, err
	}
	ended, err := w.Exec(c.ctx, how)
	c.spent.Add(int64(ended.Elapsed))
	return ended, err
}

// reseal runs the user's --reseal command on a copy. The command edits the copy in place or, for a single
// file, prints the new content.
func (c *inputCase) reseal(w *worker, draft *fileset.FileSet) (*fileset.FileSet, error) {
	path := c.put(w, draft)
	printed, complaint := &proc.Capture{Keep: fileset.MaxBytes}, &proc.Capture{Keep: 1 << 10}
	ended, err := c.run(w, c.Resealer, strings.NewReplacer("{}", path), proc.Command{Output: printed, Errors: complaint})
	if err != nil {
		return nil, err
	}
	if ended.Code != 0 {
		return nil, fmt.Errorf("%s: %s", ended.State, strings.TrimSpace(complaint.String()))
	}
	resealed, err := fileset.Load(path)
	if err != nil {
		return nil, err
	}
	// If the file is unchanged, use what the command printed, provided that it has the file's format and
	// is not a message such as "signed".
	if e := &resealed.Entries[0]; draft.Form == fileset.File && bytes.Equal(e.Text, draft.Entries[0].Content()) {
		if d, _ := document.Read(e.Name, []byte(printed.Verbatim())); d.Format == c.original.Files[0].Format && d.Format != document.Opaque {
			e.Text = []byte(printed.Verbatim())
		}
	}
	return resealed, nil
}

// undone reports whether resealing changed the field that a tamper edited, as it does if that field is the
// seal itself.
func undone(t *tamper.Tamper, draft, resealed *fileset.FileSet) bool {
	if t.File == nil {
		return true // resealing might list a smuggled file, which would defeat the tamper
	}
	before, after := draft.Entry(t.File.Name), resealed.Entry(t.File.Name)
	if before == nil || after == nil || bytes.Equal(before.Content(), after.Content()) {
		return (before == nil) != (after == nil)
	}
	a, _ := document.Read(t.File.Name, before.Content())
	b, _ := document.Read(t.File.Name, after.Content())
	if t.Node == nil {
		return a.Root == nil || !alike(a.Root, b.Root)
	}
	return !alike(t.Node.In(a), t.Node.In(b)) || t.Node.Parent != nil && !alike(t.Node.Parent.In(a), t.Node.Parent.In(b))
}

// alike compares two nodes' kinds, values and keys, but not their children's values.
func alike(a, b *document.Node) bool {
	if a == nil || b == nil {
		return a == b
	}
	keys := func(n *document.Node) (keys []string) {
		for _, child := range n.Children {
			keys = append(keys, child.Key)
		}
		return slices.Sorted(slices.Values(keys))
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.Equal(keys(a), keys(b))
}
