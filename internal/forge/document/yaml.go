package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A yamlReader works out where each node ends, since the YAML library reports only where nodes start.
type yamlReader struct {
	*Document
	lines []int
	// done is the end of the last node read. Nothing can start before it.
	done int
}

var yamlBreak = regexp.MustCompile("\r\n|[\r\n\u0085\u2028\u2029]")

// parseYAML parses YAML. A file of several documents becomes an array of them.
func (d *Document) parseYAML(start int) (*Node, error) {
	r := &yamlReader{Document: d, lines: []int{start}, done: start}
	for _, at := range yamlBreak.FindAllIndex(d.Text, -1) {
		r.lines = append(r.lines, at[1])
	}
	all, decoder := &Node{Kind: Array, Fixed: true, Separator: d.Newline + "---" + d.Newline}, yaml.NewDecoder(bytes.NewReader(d.Text[start:]))
	for {
		var top yaml.Node
		if err := decoder.Decode(&top); err == io.EOF {
			break
		} else if err != nil {
			return nil, err
		}
		if y := top.Content[0]; !isAbsent(y) {
			n, err := r.node(y, -1, 0)
			if err != nil {
				return nil, err
			}
			all.add(n)
		}
	}
	if len(all.Children) == 1 {
		all.Children[0].Parent, all.Children[0].Key = nil, ""
		return all.Children[0], nil
	}
	return all.spanChildren()
}

func isAbsent(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style == 0 && y.Anchor == ""
}

func (r *yamlReader) offset(y *yaml.Node) int {
	at := r.lines[min(max(y.Line, 1), len(r.lines))-1]
	for range y.Column - 1 {
		_, size := utf8.DecodeRune(r.Text[at:])
		at += size
	}
	return at
}

var (
	// gap matches the white space and comments between two tokens, and properties a node's anchor and tag.
	gap        = regexp.MustCompile(`^(?:\s|#[^\r\n]*)*`)
	properties = regexp.MustCompile(`^(?:[&!][^\s,\[\]{}]*(?:\s|#[^\r\n]*)*)*`)
	quoted     = regexp.MustCompile(`(?s)^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)

	errLayout = errors.New("its layout is beyond what can be edited in place")
)

// expect skips a punctuation mark, such as the colon after a key, and returns its offset.
func (r *yamlReader) expect(mark byte) (int, error) {
	at := r.done + len(gap.Find(r.Text[r.done:]))
	if (mark == ']' || mark == '}') && at < len(r.Text) && r.Text[at] == ',' {
		at += 1 + len(gap.Find(r.Text[at+1:]))
	}
	if at == len(r.Text) || r.Text[at] != mark {
		return 0, r.beyond(at)
	}
	r.done = at + 1
	return at, nil
}

func (r *yamlReader) beyond(at int) error {
	return fmt.Errorf("line %d: %w", 1+bytes.Count(r.Text[:at], []byte("\n")), errLayout)
}

// node reads a node. indent is the indentation of its key or dash.
func (r *yamlReader) node(y *yaml.Node, indent, depth int) (*Node, error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	if isAbsent(y) {
		return &Node{Value: "null", Outer: r.done, Start: r.done, End: r.done, padded: true}, nil
	}
	n := &Node{Outer: r.offset(y), Separator: ", "}
	if n.Outer < r.done {
		return nil, r.beyond(n.Outer)
	}
	// An anchor or tag at the start of a mapping may belong to its first key, and then is not skipped.
	if n.Start = n.Outer; y.Kind != yaml.MappingNode || len(y.Content) == 0 || r.offset(y.Content[0]) != n.Outer {
		n.Start += len(properties.Find(r.Text[n.Outer:]))
	}
	r.done = n.Start
	var err error
	if y.Kind == yaml.MappingNode || y.Kind == yaml.SequenceNode {
		err = r.container(n, y, depth)
	} else {
		err = r.scalar(n, y, indent)
	}
	n.End = r.done
	return n, err
}

func (r *yamlReader) scalar(n *Node, y *yaml.Node, indent int) error {
	rest := r.Text[n.Start:]
	switch n.Kind, n.Value = String, y.Value; {
	case y.Kind == yaml.AliasNode:
		n.Value = "*" + y.Value
		r.done = min(len(r.Text), r.done+len(n.Value))
		return nil
	case y.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		r.done += len(quoted.Find(rest))
		return nil
	case y.Value == "" && y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0:
		return r.beyond(n.Start)
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 && bytes.HasPrefix(rest, []byte(y.Value)):
		r.done += len(y.Value)
	default: // a multi-line scalar continues while its lines are indented
		at := n.Start
		for line := range bytes.Lines(rest) {
			content := bytes.TrimRight(line, " \t\r\n")
			if at > n.Start && len(content) > 0 && len(content)-len(bytes.TrimLeft(content, " ")) <= max(indent, 0) {
				break
			}
			if len(content) > 0 {
				r.done = at + len(content)
			}
			at += len(line)
		}
		return nil
	}
	var value any
	n.bare = true
	if kind, typed := map[string]Kind{"!!null": Null, "!!bool": Bool, "!!int": Number, "!!float": Number}[y.ShortTag()]; typed && y.Decode(&value) == nil {
		if literal, err := json.Marshal(value); err == nil {
			n.Kind, n.Value = kind, string(literal)
		}
	}
	return nil
}

func (r *yamlReader) container(n *Node, y *yaml.Node, depth int) (err error) {
	open, closing, step := byte('['), byte(']'), 1
	if n.Kind, n.block = Array, y.Style&yaml.FlowStyle == 0; y.Kind == yaml.MappingNode {
		n.Kind, open, closing, step = Object, '{', '}', 2
	}
	indent := n.Start - 1 - bytes.LastIndexAny(r.Text[:n.Start], "\r\n")
	if n.Start-indent < r.lines[0] {
		indent = n.Start - r.lines[0]
	}
	if n.block {
		n.Separator = r.Newline + strings.Repeat(" ", indent)
	} else if _, err = r.expect(open); err != nil {
		return err
	}
	for i := 0; i < len(y.Content); i += step {
		if !n.block && i > 0 {
			if _, err = r.expect(','); err != nil {
				return err
			}
		}
		child, err := r.entry(n, y.Content[i:i+step], indent, depth)
		if err != nil {
			return err
		}
		n.add(child)
	}
	if !n.block {
		_, err = r.expect(closing)
	}
	return err
}

// entry reads an element, or a key and its value.
func (r *yamlReader) entry(parent *Node, ys []*yaml.Node, indent, depth int) (n *Node, err error) {
	key := &Node{Outer: -1}
	if parent.Kind == Object {
		if key, err = r.node(ys[0], indent, depth+1); err == nil {
			_, err = r.expect(':')
		}
	} else if parent.block {
		key.Outer, err = r.expect('-')
	}
	if err != nil {
		return nil, err
	}
	afterMark := r.done
	if n, err = r.node(ys[len(ys)-1], indent, depth+1); err != nil {
		return nil, err
	}
	// A list may be indented level with its key, but no other value may. So a replacement must start right
	// after the colon.
	if n.block && parent.Kind == Object && n.Outer == n.Start {
		n.Start, n.padded = afterMark, true
	}
	if key.Outer >= 0 {
		n.Key, n.Outer, n.KeyEnd = ys[0].Value, key.Outer, key.End
	}
	return n, nil
}
