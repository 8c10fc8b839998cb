// Package jsondoc parses JSON into values that know their position. It refuses anything that two parsers
// might read differently: repeated keys, invalid UTF-8, lone surrogates and numbers too large for a
// float64.
package jsondoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// Limits bound the time and memory that parsing a text can take.
type Limits struct {
	// Depth counts nested arrays and objects, the outermost as 1.
	Depth int
	// Values bounds the number of values and keys together.
	Values int
}

// The errors for a text that is past its Limits.
var (
	ErrTooDeep = errors.New("nested too deep")
	ErrTooMany = errors.New("too many values")
)

// A node is a value or a key. The children of a container are adjacent, and in the order of the text.
type node struct {
	start uint32
	// For a container, nodes[from:to] are its children. For a scalar, to is its end in the text, and from
	// is 1 if it is a string with escapes.
	from, to uint32
}

type document struct {
	text  []byte
	nodes []node
	// roots has the top-level values: one, or one for each record.
	roots []uint32
	lines bool
}

type parser struct {
	*document
	Limits
	decoder jsontext.Decoder
	// pending has the children of the containers that are still open.
	pending []node
}

var byteOrderMark = []byte("\ufeff")

func newParser(text []byte, limits Limits, lines bool) (*parser, error) {
	if bytes.HasPrefix(text, byteOrderMark) {
		return nil, errors.New("it starts with a byte-order mark; save it as UTF-8 without one")
	}
	if bytes.HasPrefix(text, []byte{0xff, 0xfe}) || bytes.HasPrefix(text, []byte{0xfe, 0xff}) {
		return nil, errors.New("it is in UTF-16; save it as UTF-8")
	}
	// Every value but the first follows one of these bytes. Counting them bounds the nodes, so the slice
	// never grows.
	capacity := 1
	for _, mark := range []byte(",:[{\n") {
		capacity += bytes.Count(text, []byte{mark})
	}
	return &parser{document: &document{text: text, nodes: make([]node, 0, min(capacity, limits.Values)), lines: lines}, Limits: limits}, nil
}

// Parse reads one JSON value. The result refers to text, which must not change, and must be under 4 GiB.
func Parse(text []byte, limits Limits) (Value, error) {
	p, err := newParser(text, limits, false)
	if err != nil {
		return Value{}, err
	}
	if err := p.record(0, len(text)); err != nil {
		return Value{}, p.preferredError(err, text)
	}
	return Value{doc: p.document, at: p.roots[0]}, nil
}

// preferredError returns the error to report. Excessive depth takes precedence over a syntax error,
// wherever each is in the text.
func (p *parser) preferredError(err error, text []byte) error {
	if depth(text) > p.Depth {
		return ErrTooDeep
	}
	return err
}

// record parses the one value in text[start:end].
func (p *parser) record(start, end int) error {
	p.decoder.Reset(bytes.NewBuffer(p.text[start:end:end]))
	var open []int
	for at := start; ; {
		token, err := p.decoder.ReadToken()
		if err != nil {
			return p.syntax(err, start, end)
		}
		at = p.skip(at, end, true)
		next := start + int(p.decoder.InputOffset())
		n := node{start: uint32(at), to: uint32(next)}
		switch token.Kind() {
		case '{', '[':
			if open = append(open, len(p.pending)+1); len(open) > p.Depth {
				return ErrTooDeep
			}
		case '}', ']':
			first := open[len(open)-1]
			n, open = p.pending[first-1], open[:len(open)-1]
			n.from = uint32(len(p.nodes))
			p.nodes, p.pending = append(p.nodes, p.pending[first:]...), p.pending[:first-1]
			n.to = uint32(len(p.nodes))
		case '"':
			if bytes.IndexByte(p.text[at:next], '\\') >= 0 {
				n.from = 1
			}
		case '0':
			if overflows(p.text[at:next]) {
				return p.errorAt(at, "the number is too large for a 64-bit float")
			}
		}
		if p.pending, at = append(p.pending, n), next; len(p.nodes)+len(p.pending) > p.Values {
			return ErrTooMany
		}
		if len(open) == 0 {
			if at = p.skip(at, end, false); at < end {
				return p.errorAt(at, "more text follows the value")
			}
			p.roots, p.nodes, p.pending = append(p.roots, uint32(len(p.nodes))), append(p.nodes, n), p.pending[:0]
			return nil
		}
	}
}

// skip passes over white space and, if told to, over commas and colons.
func (p *parser) skip(at, end int, separators bool) int {
	for ; at < end; at++ {
		if c := p.text[at]; c != ' ' && c != '\n' && c != '\r' && c != '\t' && (!separators || c != ',' && c != ':') {
			break
		}
	}
	return at
}

func overflows(number []byte) bool {
	if len(number) < 300 && bytes.IndexByte(number, 'e') < 0 && bytes.IndexByte(number, 'E') < 0 {
		return false
	}
	value, _ := strconv.ParseFloat(string(number), 64)
	return math.IsInf(value, 0)
}

func (p *parser) syntax(err error, start, end int) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return p.errorAt(end, "the text ends before the value does")
	}
	at, cause := min(start+int(syntax.ByteOffset), end), fmt.Sprint(syntax.Err)
	rest := bytes.TrimPrefix(p.text[at:end], []byte("-"))
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		cause = "the key " + quote(syntax.JSONPointer.LastToken()) + " is repeated, so readers would differ on its value"
	case bytes.HasPrefix(rest, []byte("NaN")), bytes.HasPrefix(rest, []byte("Infinity")):
		cause = "NaN and Infinity are not JSON"
	}
	return p.errorAt(at, cause)
}

func (p *parser) errorAt(at int, cause string) error {
	return fmt.Errorf("line %d, column %d: %s", p.line(at), at-bytes.LastIndexByte(p.text[:at], '\n'), cause)
}

func (d *document) line(at int) int { return 1 + bytes.Count(d.text[:at], []byte("\n")) }

// depth returns the greatest nesting in a text that need not be JSON.
func depth(text []byte) (most int) {
	now, quoted := 0, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '[' || c == '{':
			now++
			most = max(most, now)
		case c == ']' || c == '}':
			now--
		}
	}
	return most
}
