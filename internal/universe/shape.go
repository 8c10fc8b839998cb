package universe

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/prove"
)

// A shape is what a schema allows: forms that have no instance in common.
type shape []form

// A form is a literal, integers, arrays or objects.
type form interface {
	universe() prove.Universe[prove.JSON]
	// longest returns a length that no instance's text exceeds.
	longest() int
	has(*node) bool
}

type literal struct {
	*node
	// written is as in the file, but on one line.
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
		// Neighbours go into one part, or the bounds of a long enum would take quadratic time.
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

// common returns an instance of both shapes, or "" if there is none.
func common(a, b shape) string {
	for _, f := range a {
		for _, g := range b {
			if instance := commonForm(f, g); instance != "" {
				return instance
			}
		}
	}
	return ""
}

func commonForm(f, g form) string {
	if is[literal](g) {
		f, g = g, f
	}
	switch f := f.(type) {
	case literal:
		if g.has(f.node) {
			return f.written
		}
	case integers:
		if g, ok := g.(integers); ok && max(f.least, g.least) <= min(f.most, g.most) {
			return strconv.FormatInt(max(f.least, g.least), 10)
		}
	case arrays:
		// If lists of some length are shared, so are the shortest.
		if g, ok := g.(arrays); ok && max(f.least, g.least) <= min(f.most, g.most) {
			if item, length := common(f.items, g.items), max(f.least, g.least); item != "" || length == 0 {
				return "[" + strings.Join(slices.Repeat([]string{item}, length), ",") + "]"
			}
		}
	case objects:
		if g, ok := g.(objects); ok {
			return commonObject(f, g)
		}
	}
	return ""
}

// commonObject tries the one with just the keys that either requires.
func commonObject(f, g objects) string {
	var members []string
	for i, p := range slices.Concat(f.properties, g.properties) {
		if !p.required || i >= len(f.properties) && f.property(p.key).required {
			continue
		}
		value := common(f.property(p.key).shape, g.property(p.key).shape)
		if value == "" {
			return ""
		}
		members = append(members, quoted(p.key)+":"+value)
	}
	return "{" + strings.Join(members, ",") + "}"
}

// property returns one that allows nothing if there is none.
func (o objects) property(key string) property {
	if i := slices.IndexFunc(o.properties, func(p property) bool { return p.key == key }); i >= 0 {
		return o.properties[i]
	}
	return property{}
}
