package document

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"
)

var (
	errTooDeep = fmt.Errorf("it has more than %d levels", maxDepth)
	errEmpty   = errors.New("it is empty")
)

func (d *Document) parseJSON(start int) (*Node, error) { return d.oneValue(start, len(d.Text)) }

// oneValue parses the JSON between two offsets. Like a lenient verifier, it allows repeated keys and
// invalid UTF-8.
func (d *Document) oneValue(start, end int) (*Node, error) {
	r := jsonReader{d.Text[:end], start, jsontext.NewDecoder(bytes.NewBuffer(d.Text[start:end:end]), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))}
	n, err := r.value(0)
	if err == nil && len(bytes.Trim(d.Text[n.End:end], " \t\r\n")) > 0 {
		err = errors.New("more text follows the value")
	}
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(d.Text[:r.next()], []byte("\n")), err)
	}
	return n, nil
}

type jsonReader struct {
	text []byte
	base int
	*jsontext.Decoder
}

func (r jsonReader) offset() int { return r.base + int(r.InputOffset()) }

// next returns where the next token starts.
func (r jsonReader) next() int {
	return len(r.text) - len(bytes.TrimLeft(r.text[r.offset():], " \t\r\n,:"))
}

func (r jsonReader) value(depth int) (*Node, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	n := &Node{Start: r.next(), Separator: ", "}
	token, err := r.ReadToken()
	if err != nil {
		return nil, err
	}
	n.Outer, n.Kind = n.Start, map[jsontext.Kind]Kind{'t': Bool, 'f': Bool, '0': Number, '"': String, '[': Array, '{': Object}[token.Kind()]
	if n.Kind < Array {
		n.Value, n.End = token.String(), r.offset()
		return n, nil
	}
	for r.PeekKind() != ']' && r.PeekKind() != '}' {
		var key *Node
		if n.Kind == Object {
			if key, err = r.value(depth); err != nil {
				return nil, err
			}
		}
		child, err := r.value(depth + 1)
		if err != nil {
			return nil, err
		}
		if key != nil {
			child.Key, child.Outer, child.KeyEnd = key.Value, key.Start, key.End
		}
		n.add(child)
	}
	_, err = r.ReadToken()
	n.End = r.offset()
	return n, err
}

func (d *Document) parseLines(start int) (*Node, error) {
	root := &Node{Kind: Array, Fixed: true, Separator: d.Newline}
	for line := range bytes.SplitAfterSeq(d.Text[start:], []byte(d.Newline[len(d.Newline)-1:])) {
		if len(bytes.TrimSpace(line)) > 0 {
			n, err := d.oneValue(start, start+len(line))
			if err != nil {
				return nil, err
			}
			root.add(n)
		}
		start += len(line)
	}
	return root.spanChildren()
}

func (n *Node) spanChildren() (*Node, error) {
	if len(n.Children) == 0 {
		return nil, errEmpty
	}
	n.Outer, n.Start, n.End = n.Children[0].Outer, n.Children[0].Outer, n.Children[len(n.Children)-1].End
	return n, nil
}
