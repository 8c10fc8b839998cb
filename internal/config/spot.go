package config

import (
	"bytes"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A spot is where a key or an element of a list is written. Spots form a tree
// of the document's shape; go-toml's decoder keeps no positions.
type spot struct {
	offset int
	keys   map[string]*spot
	items  []*spot
}

// locate returns the spots of a document that is known to be valid TOML.
func locate(text []byte) *spot {
	top := &spot{}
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
		// A table is where its header opens.
		key := node.Key()
		key.Next()
		before := bytes.TrimRight(text[:key.Node().Raw.Offset], " \t")
		current.offset = len(bytes.TrimRight(before, "["))
	}
	return top
}

// descend follows node's dotted key. As in TOML, a list of tables on the way
// stands for its latest table.
func (s *spot) descend(node *unstable.Node) *spot {
	for key := node.Key(); key.Next(); {
		if len(s.items) > 0 {
			s = s.items[len(s.items)-1]
		}
		name := string(key.Node().Data)
		if s.keys == nil {
			s.keys = map[string]*spot{}
		}
		if s.keys[name] == nil {
			s.keys[name] = &spot{offset: int(key.Node().Raw.Offset)}
		}
		s = s.keys[name]
	}
	return s
}

func (s *spot) add(offset int) *spot {
	item := &spot{offset: offset}
	s.items = append(s.items, item)
	return item
}

// fill records what an inline table or a list holds.
func (s *spot) fill(value *unstable.Node) {
	for children := value.Children(); children.Next(); {
		child := children.Node()
		if value.Kind == unstable.InlineTable {
			s.descend(child).fill(child.Value())
		} else {
			// A list within a list has no position of its own.
			s.add(max(s.offset, int(child.Raw.Offset))).fill(child)
		}
	}
}
