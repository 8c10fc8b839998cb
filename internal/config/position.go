package config

import (
	"bytes"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A position is where a key or an element of a list is written. Positions form a tree with the same shape
// as the document. They are collected separately because go-toml's decoder discards them.
type position struct {
	offset int
	keys   map[string]*position
	items  []*position
}

// locate returns the positions of a document that is known to be valid TOML.
func locate(text []byte) *position {
	top := &position{}
	current := top
	var parser unstable.Parser
	parser.Reset(text)
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			current.descend(node).fill(node.Value())
			continue
		}
		current = top.descend(node)
		if node.Kind == unstable.ArrayTable {
			current = current.add(0)
		}
		// A table's position is the opening bracket of its header.
		key := node.Key()
		key.Next()
		before := bytes.TrimRight(text[:key.Node().Raw.Offset], " \t")
		current.offset = len(bytes.TrimRight(before, "["))
	}
	return top
}

// descend returns the position for node's dotted key, creating it if need be. As in TOML, a key that
// passes through an array of tables refers to the array's last table.
func (s *position) descend(node *unstable.Node) *position {
	for key := node.Key(); key.Next(); {
		if len(s.items) > 0 {
			s = s.items[len(s.items)-1]
		}
		name := string(key.Node().Data)
		if s.keys == nil {
			s.keys = map[string]*position{}
		}
		if s.keys[name] == nil {
			s.keys[name] = &position{offset: int(key.Node().Raw.Offset)}
		}
		s = s.keys[name]
	}
	return s
}

func (s *position) add(offset int) *position {
	item := &position{offset: offset}
	s.items = append(s.items, item)
	return item
}

// fill records the positions inside an inline table or a list.
func (s *position) fill(value *unstable.Node) {
	for children := value.Children(); children.Next(); {
		child := children.Node()
		if value.Kind == unstable.InlineTable {
			s.descend(child).fill(child.Value())
		} else {
			// go-toml gives a nested list no offset, so it takes its parent's.
			s.add(max(s.offset, int(child.Raw.Offset))).fill(child)
		}
	}
}
