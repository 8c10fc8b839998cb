package spoil

import (
	"bytes"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/lang/seed"
)

// nodesSpoiled is how many values of a document are tampered with, and shortDocument the length up to which one is
// written out.
const nodesSpoiled, shortDocument = 12, 100

func (l *list) isToken() bool {
	d, _ := document.Read("", l.Value.Data) // with no name, there is no error
	return d.Format == document.JWT
}

// document adds forge's tampers, and reports whether the text is JSON or a JWT.
func (l *list) document() bool {
	input := &fileset.FileSet{}
	input.Add("input", l.Value.Data)
	original := tamper.Read(input)
	f := original.Files[0]
	if f.Root == nil {
		return false
	}
	if f.Format == document.JWT {
		for i := range 2 {
			l.derive(seed.Encoded, ".", i, "not JSON", plain, "%s whose "+l.segmentName(i)+" is not JSON")
		}
		l.derive(seed.Encoded, ".", 1, `{"forged":true}`, plain, "%s with a forged payload")
	} else {
		l.write("{", usual, "%s that is not JSON")
		l.write(map[bool]string{true: "[]", false: "{}"}[f.Root.Kind == document.Object], plain, "%s of the wrong JSON type")
	}
	nodes := slices.Collect(f.Root.All())
	for _, n := range nodes[1:min(len(nodes), nodesSpoiled+1)] {
		if n.Fixed || f.Format == document.JWT && n.Parent == f.Root {
			continue
		}
		tampers := slices.Concat(f.Weakenings(n), f.Lies(n), f.Stretches(n))
		if n.Kind < document.Array {
			tampers = append(tampers, f.Set(tamper.Retype, n, map[bool]string{true: `"wrong type"`, false: "123"}[n.Kind != document.String]))
		}
		for _, t := range tampers {
			l.tampered(f, t, original.Apply(t).Entries[0].Text)
		}
	}
	return true
}

// tampered adds a tamper, if a test can make it in a way that is easy to read.
func (l *list) tampered(f *tamper.File, t *tamper.Tamper, text []byte) {
	n, cost := t.Node, plain
	what := map[*tamper.Class]string{
		tamper.Delete: "missing %", tamper.StripSeal: "missing %", tamper.DropItem: "% with an item missing", tamper.Blank: "empty %",
		tamper.Retype: "% of the wrong type", tamper.UnknownLabel: "unknown %", tamper.OddNumber: "% out of range", tamper.Partial: "% of the wrong length",
	}[t.Class]
	if what == "" || t.Literal == "null" {
		what, cost = map[bool]string{true: "null %", false: "wrong %"}[t.Literal == "null"], usual
	}
	what = strings.Replace(what, "%", strings.ReplaceAll(n.Name(), "%", ""), 1)
	if f.Format == document.JWT {
		old, now := bytes.Split(f.Text, []byte("\n.\n")), bytes.Split(text, []byte("\n.\n"))
		for i := range min(len(now), 2) {
			if !bytes.Equal(old[i], now[i]) && len(now[i]) <= shortDocument {
				l.derive(seed.Encoded, ".", i, string(now[i]), cost, what)
				l.all[len(l.all)-1].Within = n.Name()
			}
		}
		return
	}
	entry := string(f.Text[n.Outer:n.End])
	switch {
	case len(text) <= shortDocument:
		l.write(string(bytes.TrimSpace(text)), cost, what)
	case t.Literal == "" && n.KeyEnd > n.Outer:
		l.replaceAt(n.Outer, string(f.Text[n.Outer:n.KeyEnd]), `"other"`, usual, what)
	case t.Literal != "" && len(entry) <= shortText:
		l.replaceAt(n.Outer, entry, string(f.Text[n.Outer:n.Start])+t.Literal, cost, what)
	}
}

// replaceAt replaces some text, if its first occurrence is the one at an offset.
func (l *list) replaceAt(at int, old, with string, cost int, what string) {
	if bytes.Index(l.Value.Data, []byte(old)) == at {
		l.derive(seed.Replace, old, 0, with, cost, what)
	}
}
