package jsondoc

import (
	"bytes"
	"iter"
	"math/big"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// A Kind is a JSON type, or the lack of a value.
type Kind uint8

// The kinds. Absent, a missing member, is always distinct from Null.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// A Value is a position in a document, and the JSON value there, if any. Values are comparable. A method
// for one Kind returns a zero result for the others, so check the Kind first.
type Value struct {
	doc *document
	at  uint32
	// below is set for an absent value. It is the rest of its pointer, after the last value that exists.
	below string
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.below != "" {
		return Absent
	}
	switch v.doc.text[v.doc.nodes[v.at].start] {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	case '"':
		return String
	case '[':
		return Array
	case '{':
		return Object
	}
	return Number
}

// literal returns a scalar as it is written, if it is of that kind.
func (v Value) literal(kind Kind) []byte {
	if v.Kind() != kind {
		return nil
	}
	n := v.doc.nodes[v.at]
	return v.doc.text[n.start:n.to]
}

// children returns the bounds of a container's nodes, if it is of that kind.
func (v Value) children(kind Kind) (from, to uint32) {
	if v.Kind() != kind {
		return 0, 0
	}
	n := v.doc.nodes[v.at]
	return n.from, n.to
}

// unquoted returns the content of the string at a node, without copying unless it has escapes.
func (d *document) unquoted(at uint32) []byte {
	n := d.nodes[at]
	if n.from == 0 {
		return d.text[n.start+1 : n.to-1]
	}
	content, _ := jsontext.AppendUnquote(nil, d.text[n.start:n.to]) // the parser has accepted it
	return content
}

// True reports whether the value is the literal true.
func (v Value) True() bool { return len(v.literal(Bool)) == len("true") }

// Bytes returns a string's content, which must not be changed.
func (v Value) Bytes() []byte {
	if v.Kind() != String {
		return nil
	}
	return v.doc.unquoted(v.at)
}

// Text returns a string's content.
func (v Value) Text() string { return string(v.Bytes()) }

// Float returns the float64 that is nearest to a number.
func (v Value) Float() float64 {
	value, _ := strconv.ParseFloat(string(v.literal(Number)), 64)
	return value
}

// Integral reports whether the value is a number written with no fraction or exponent.
func (v Value) Integral() bool {
	return v.Kind() == Number && !bytes.ContainsAny(v.literal(Number), ".eE")
}

// shortInteger is the number of digits up to which a float64 holds every integer exactly.
const shortInteger = 15

// Integer sets into to an Integral value, and returns it.
func (v Value) Integer(into *big.Int) *big.Int {
	literal := v.literal(Number)
	if len(literal) <= shortInteger {
		return into.SetInt64(int64(v.Float()))
	}
	into.SetString(string(literal), 10)
	return into
}

// Exact reports whether the value is a number that equals its Float.
func (v Value) Exact() bool {
	if len(v.literal(Number)) <= shortInteger || !v.Integral() {
		return v.Kind() == Number
	}
	_, accuracy := new(big.Float).SetInt(v.Integer(new(big.Int))).Float64()
	return accuracy == big.Exact
}

// Len counts the elements of an array, or the members of an object.
func (v Value) Len() int {
	if from, to := v.children(Object); from < to {
		return int(to-from) / 2
	}
	from, to := v.children(Array)
	return int(to - from)
}

// Get returns an object's member, which may be absent. It takes time in proportion to Len.
func (v Value) Get(key string) Value {
	from, to := v.children(Object)
	for at := from; at < to; at += 2 {
		if string(v.doc.unquoted(at)) == key {
			return Value{doc: v.doc, at: at + 1}
		}
	}
	return v.Lacking(key)
}

// Lacking returns the absent Value for a member that the caller knows to be missing.
func (v Value) Lacking(key string) Value {
	return Value{doc: v.doc, at: v.at, below: v.below + "/" + escape(key)}
}

// Elements yields the elements of an array.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		from, to := v.children(Array)
		for at := from; at < to && yield(int(at-from), Value{doc: v.doc, at: at}); {
			at++
		}
	}
}

// Members yields the members of an object, in the order of the text.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		from, to := v.children(Object)
		for at := from; at < to && yield(string(v.doc.unquoted(at)), Value{doc: v.doc, at: at + 1}); {
			at += 2
		}
	}
}
