package universe

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/prove"
)

// A shape is the set of instances that a schema allows, as a union of disjoint forms.
type shape []form

// A form is a simple set of JSON values: one literal, a range of integers, or the arrays or objects of some shape.
type form interface {
	universe() prove.Universe[prove.JSON]
	// longest returns a length that no instance's text exceeds.
	longest() int
	has(*node) bool
}

type literal struct {
	*node
	// written is the value's text in the file, without white space.
	written string
}

type integers struct{ least, most int64 }

type arrays struct {
	least, most int
	items       shape
}

type objects struct{ properties []property }

type property struct {
	key      string
	required bool
	shape
}

func newLiteral(n *node, text []byte) literal {
	written := jsontext.Value(slices.Clone(text))
	_ = written.Compact() // it has been parsed
	return literal{n, string(written)}
}

func (s shape) universe() prove.Universe[prove.JSON] {
	var parts []prove.Universe[prove.JSON]
	var values []prove.JSON
	for i, f := range s {
		l, isLiteral := f.(literal)
		if !isLiteral {
			parts = append(parts, f.universe())
			continue
		}
		// Consecutive literals share one part. With a part each, describing the bounds of a long enum
		// would take quadratic time.
		if values = append(values, prove.JSON(l.written)); i+1 == len(s) || !is[literal](s[i+1]) {
			parts, values = append(parts, prove.Values(values...)), nil
		}
	}
	if len(s) == 0 {
		return prove.Values()
	}
	return prove.Union(parts...)
}

func is[T form](f form) bool {
	_, ok := f.(T)
	return ok
}

func (l literal) universe() prove.Universe[prove.JSON] { return prove.Values(prove.JSON(l.written)) }

func (i integers) universe() prove.Universe[prove.JSON] {
	return prove.Encoded(prove.Range(i.least, i.most))
}

func (a arrays) universe() prove.Universe[prove.JSON] {
	return prove.Array(a.least, a.most, a.items.universe())
}

func (o objects) universe() prove.Universe[prove.JSON] {
	var members []prove.Part
	for _, p := range o.properties {
		values := p.universe()
		if !p.required {
			values = prove.Union(prove.Values(prove.Absent), values)
		}
		members = append(members, prove.Field(p.key, values))
	}
	return prove.Object(members...)
}

func (s shape) longest() (most int) {
	for _, f := range s {
		most = max(most, f.longest())
	}
	return most
}

func (l literal) longest() int { return len(l.written) }

func (i integers) longest() int {
	return max(len(strconv.FormatInt(i.least, 10)), len(strconv.FormatInt(i.most, 10)))
}

func (a arrays) longest() int { return 2 + a.most*(a.items.longest()+1) }

func (o objects) longest() int {
	length := 2
	for _, p := range o.properties {
		length += len(quoted(p.key)) + p.longest() + 2
	}
	return length
}

func quoted(text string) string {
	out, _ := jsontext.AppendQuote(nil, text) // it came from valid JSON
	return string(out)
}

func (s shape) has(n *node) bool {
	return slices.ContainsFunc(s, func(f form) bool { return f.has(n) })
}

func (l literal) has(n *node) bool { return l.canonical() == n.canonical() }

func (i integers) has(n *node) bool {
	floor, ceiling, ok := n.number()
	return ok && floor == ceiling && i.least <= floor && floor <= i.most
}

func (a arrays) has(n *node) bool {
	return n.kind == '[' && a.least <= len(n.children) && len(n.children) <= a.most && !slices.ContainsFunc(n.children, func(item *node) bool { return !a.items.has(item) })
}

func (o objects) has(n *node) bool {
	found := 0
	for _, p := range o.properties {
		if member := n.byKey[p.key]; member != nil && p.has(member) {
			found++
		} else if p.required {
			return false
		}
	}
	return n.kind == '{' && found == len(n.children)
}
