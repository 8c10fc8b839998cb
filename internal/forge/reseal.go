package forge

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/proc"
)

// run runs one of the user's other commands, with its marks filled in.
func (c *examination) run(r *worker, command []string, marks *strings.Replacer, how proc.Command) (proc.Result, error) {
	for _, arg := range command {
		how.Args = append(how.Args, marks.Replace(arg))
	}
	var err error
	how.Dir, how.Limits = c.Dir, c.limits
	if how.Args[0], err = detector.Resolve(how.Args[0], c.Dir, nil); err != nil {
		return proc.Result{}, err
	}
	ended, err := r.Exec(c.ctx, how)
	c.spent.Add(int64(ended.Elapsed))
	return ended, err
}

// reseal runs the user's command on a copy. It edits that in place or, for a single file, prints what is to replace it.
func (c *examination) reseal(r *worker, draft *specimen.Specimen) (*specimen.Specimen, error) {
	path := c.lay(r, draft)
	printed, complaint := &proc.Capture{Keep: specimen.MaxBytes}, &proc.Capture{Keep: 1 << 10}
	ended, err := c.run(r, c.Resealer, strings.NewReplacer("{}", path), proc.Command{Output: printed, Errors: complaint})
	if err != nil {
		return nil, err
	}
	if ended.Code != 0 {
		return nil, fmt.Errorf("%s: %s", ended.State, strings.TrimSpace(complaint.String()))
	}
	resealed, err := specimen.Load(path)
	if err != nil {
		return nil, err
	}
	// A message such as "signed" is not the file.
	if e := &resealed.Entries[0]; draft.Form == specimen.File && bytes.Equal(e.Text, draft.Entries[0].Content()) {
		if d, _ := document.Read(e.Name, []byte(printed.Verbatim())); d.Format == c.subject.Files[0].Format && d.Format != document.Opaque {
			e.Text = []byte(printed.Verbatim())
		}
	}
	return resealed, nil
}

// undone reports whether resealing has changed what a tamper was about, as it does if that is the seal.
func undone(t *tamper.Tamper, draft, resealed *specimen.Specimen) bool {
	if t.File == nil {
		return true // a file that is smuggled in is not to be declared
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

// alike compares two nodes, but not the values below them.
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
