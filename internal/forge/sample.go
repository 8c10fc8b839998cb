package forge

import (
	"path"
	"slices"

	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/seal"
	"github.com/naysay/naysay/internal/forge/tamper"
)

// Every row of a table of up to allRows is tampered with. A larger table is sampled down to someRows, and
// a table nested in another's row to innerRows.
const allRows, someRows, innerRows = 8, 6, 3

// sampleFiles returns the files to tamper with. Where a folder has many with one extension, it takes only
// a few.
func (c *inputCase) sampleFiles() (files []*tamper.File) {
	const many = 24
	sort := func(f *tamper.File) string { return path.Join(path.Dir(f.Name), "*"+path.Ext(f.Name)) }
	total, seen := map[string]int{}, map[string]int{}
	for _, f := range c.original.Files {
		total[sort(f)]++
	}
	for _, f := range c.original.Files {
		seals := slices.ContainsFunc(c.original.Seals, func(s seal.Seal) bool { return s.File == f.Name })
		if seen[sort(f)]++; total[sort(f)] <= many || seen[sort(f)] < someRows || seen[sort(f)] == total[sort(f)] || seals {
			files = append(files, f)
		}
	}
	return files
}

// sample adds a field for a node and, recursively, for its children. Of a large table it takes only some
// rows.
func (c *inputCase) sample(f *tamper.File, n *document.Node, parent *field, nested bool) {
	own := &field{file: f, node: n, parent: parent, free: reasonFor(c.Free, f, n), optional: reasonFor(c.Optional, f, n) != ""}
	if c.fields = append(c.fields, own); n == nil {
		return
	}
	children := n.Children
	if n.IsTable() {
		if children = chooseRows(n.Children, nested); len(children) < len(n.Children) {
			c.noteSample(f.Name, n.Shape(), len(children), len(n.Children))
		}
		nested = nested || len(children) > innerRows
	}
	for _, child := range children {
		c.sample(f, child, own, nested)
	}
}

func (c *inputCase) noteSample(file, shape string, taken, of int) {
	i := slices.IndexFunc(c.input.Sampled, func(s Sample) bool { return s.File == file && s.Pointer == shape })
	if i < 0 {
		i, c.input.Sampled = len(c.input.Sampled), append(c.input.Sampled, Sample{File: file, Pointer: shape})
	}
	c.input.Sampled[i].Taken += taken
	c.input.Sampled[i].Of += of
}

// chooseRows samples a table: the first row, the last, and then greedily those with the most traits that
// no chosen row has.
func chooseRows(rows []*document.Node, nested bool) []*document.Node {
	most := someRows
	if nested {
		most = innerRows
	}
	if len(rows) <= most || !nested && len(rows) <= allRows {
		return rows
	}
	traits, shown := traitsOf(rows), map[trait]bool{}
	var chosen []*document.Node
	for next := []int{0, len(rows) - 1}; len(next) > 0 && len(chosen) < most; {
		for _, i := range next {
			chosen = append(chosen, rows[i])
			for _, t := range traits[i] {
				shown[t] = true
			}
		}
		next = nil
		for i, best := 0, 0; i < len(rows); i++ {
			if fresh := len(slices.DeleteFunc(slices.Clone(traits[i]), func(t trait) bool { return shown[t] })); fresh > best {
				next, best = []int{i}, fresh
			}
		}
	}
	slices.SortFunc(chosen, func(a, b *document.Node) int { return a.Index - b.Index })
	return chosen
}

// A trait is a feature of a row: a member's type and, if its column has few distinct values, its value.
type trait struct {
	key, value string
	kind       document.Kind
}

func traitsOf(rows []*document.Node) [][]trait {
	cells := func(row *document.Node) []*document.Node {
		if row.Kind == document.Object {
			return row.Children
		}
		return []*document.Node{{Kind: row.Kind, Value: row.Value}}
	}
	values := map[string]map[string]bool{}
	for _, row := range rows {
		for _, cell := range cells(row) {
			if values[cell.Key] == nil {
				values[cell.Key] = map[string]bool{}
			}
			if len(values[cell.Key]) <= allRows {
				values[cell.Key][cell.Value] = true
			}
		}
	}
	traits := make([][]trait, len(rows))
	for i, row := range rows {
		for _, cell := range cells(row) {
			t := trait{key: cell.Key, kind: cell.Kind}
			if len(values[cell.Key]) <= allRows {
				t.value = cell.Value
			}
			traits[i] = append(traits[i], t)
		}
	}
	return traits
}
