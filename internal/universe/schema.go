// Package universe lets `naysay prove` check a model that is written in any language. [ReadSchema]
// turns a JSON Schema into a universe: the finite list of its instances, which are called states.
// [Prove] feeds every state to the model's predicates, which are commands that answer true or false
// for each line of input, and has package prove judge the answers.
package universe

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/prove"
)

// A Schema is the universe of all instances of a JSON Schema.
type Schema struct {
	prove.Universe[prove.JSON]
	// longest is an upper bound on the length of an instance, in bytes.
	longest int
	// Warnings name the first few values in an enum or const that add no instance.
	Warnings []string
}

// The limits on a schema's size. Its parts are counted as if each $ref were written out.
const maxParts, maxItems, maxStateBytes = 10_000, 4096, 64 << 10

const listThem = "list its values in an enum"

var (
	types    = []string{"null", "boolean", "integer", "number", "string", "array", "object"}
	keywords = []string{
		"type", "enum", "const", "oneOf", "$ref", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
		"items", "minItems", "maxItems", "properties", "required", "additionalProperties",
	}
	// annotations do not change the instances.
	annotations = []string{"$schema", "$comment", "$defs", "definitions", "title", "description", "default", "examples", "deprecated", "readOnly", "writeOnly", "format"}
	// instead has a hint for each of some keywords that are not supported.
	instead = map[string]string{
		"anyOf": "use oneOf", "uniqueItems": "leave it out, and let the predicates judge lists with repeats",
		"pattern": listThem, "minLength": listThem, "maxLength": listThem, "multipleOf": listThem,
	}
)

// A reader turns a parsed schema into a shape. It keeps the first mistake that it finds and carries
// on; what it returns after that is discarded.
type reader struct {
	name     string
	text     []byte
	top      *node
	parts    int
	within   []*node
	mistake  *usage.Error
	warnings []string
}

// ReadSchema reads the text of a JSON Schema. name is the file's name in messages. It refuses a schema
// that has infinitely many instances, or whose instances it cannot list exactly.
func ReadSchema(name string, text []byte) (Schema, error) {
	top, err := parse(name, text)
	if err != nil {
		return Schema{}, err
	}
	r := &reader{name: name, text: text, top: top}
	s := r.shape(top, nil)
	if len(s) == 0 {
		r.refuse(top, "", "has no instances")
	}
	if r.mistake != nil {
		return Schema{}, r.mistake
	}
	return Schema{s.universe(), s.longest(), r.warnings}, nil
}

func (r *reader) refuse(n *node, hint, format string, args ...any) {
	if r.mistake == nil {
		r.mistake = usage.Errorf("%s: %.300s %s", textfile.Place(r.name, r.text, n.start), n.pointer(), fmt.Sprintf(format, args...)).WithHint("%s", hint)
	}
}

func (r *reader) warn(value *node, why string) {
	const most = 10
	if len(r.warnings) < most {
		r.warnings = append(r.warnings, fmt.Sprintf("%s: %.100s adds no state: %s", textfile.Place(r.name, r.text, value.start), r.text[value.start:value.end], why))
	}
}

func (r *reader) count(n *node, parts int) {
	if r.parts += parts; r.parts > maxParts {
		r.refuse(n, "", "is past a limit: a schema may have %d parts and listed values, with each $ref written out", maxParts)
	}
}

// shape reads a schema. allowed has the types that the enclosing schemas permit, or is nil if they permit any.
func (r *reader) shape(n *node, allowed []string) (s shape) {
	switch r.count(n, 1); {
	case n.kind == 't':
		r.refuse(n, listThem, "is infinite: true allows any value")
	case n.kind != '{' && n.kind != 'f':
		r.refuse(n, "", "must be a schema, which is an object")
	case slices.Contains(r.within, n):
		r.refuse(n, "write out as many levels as you need", "is infinite: it contains itself")
	}
	if r.checkKeywords(n); n.kind == 'f' || r.mistake != nil {
		return nil
	}
	r.within = append(r.within, n)
	defer func() { r.within = r.within[:len(r.within)-1] }()
	allowed = r.types(n.byKey["type"], allowed)
	if listing := cmp.Or(n.byKey["$ref"], n.byKey["oneOf"], n.byKey["const"], n.byKey["enum"]); listing != nil {
		s = r.listed(listing, allowed)
	} else if allowed == nil {
		r.refuse(n, "give it a type, an enum, a const or a oneOf", "is infinite: it allows values of any type")
	} else {
		for _, kind := range allowed {
			s = append(s, r.typed(n, kind)...)
		}
	}
	if len(s) == 0 {
		r.refuse(n, "", "has no instances")
	}
	if s.longest() > maxStateBytes {
		r.refuse(n, "", "is past a limit: a state may have %d KiB", maxStateBytes>>10)
	}
	return s
}

func (r *reader) checkKeywords(n *node) {
	for _, child := range n.children {
		if !slices.Contains(keywords, child.key) && !annotates(child) {
			r.refuse(child, cmp.Or(instead[child.key], usage.Errorf("").Suggest(child.key, keywords).Hint), "is not supported")
		}
	}
}

// annotates reports whether a keyword has no effect on the instances. An $id counts only at the top,
// since further down it would change what a $ref means.
func annotates(n *node) bool {
	return slices.Contains(annotations, n.key) || strings.HasPrefix(n.key, "x-") || n.key == "$id" && n.parent.parent == nil
}

// types returns the types that the keyword "type" at n names and that are also allowed. It returns
// nil, for any type, only if neither restricts them.
func (r *reader) types(n *node, allowed []string) []string {
	if n == nil {
		return allowed
	}
	names, both := []*node{n}, []string{}
	if n.kind == '[' {
		names = n.children
	}
	for _, name := range names {
		kind := name.text
		if name.kind != '"' || !slices.Contains(types, kind) {
			r.refuse(name, usage.Errorf("").Suggest(kind, types).Hint, "must be the name of a type, in quotes")
		}
		if kind == "number" && allowed != nil && !slices.Contains(allowed, kind) {
			kind = "integer"
		}
		if (allowed == nil || slices.Contains(allowed, kind) || kind == "integer" && slices.Contains(allowed, "number")) && !slices.Contains(both, kind) {
			both = append(both, kind)
		}
	}
	return both
}

// listed reads $ref, const, enum or oneOf, each of which determines the instances by itself.
func (r *reader) listed(n *node, allowed []string) (s shape) {
	for _, other := range n.parent.children {
		if other != n && other.key != "type" && !annotates(other) {
			r.refuse(other, "say all in the values or the alternatives themselves", "is not supported beside %s", n.key)
		}
	}
	values := n.children
	switch {
	case n.key == "$ref":
		return r.shape(r.target(n), allowed)
	case n.key == "const":
		values = []*node{n}
	case n.kind != '[':
		r.refuse(n, "", "must be an array")
		return nil
	case n.key == "oneOf":
		return r.alternatives(n, allowed)
	}
	r.count(n, len(values))
	seen := map[string]bool{}
	for _, value := range values {
		switch {
		case allowed != nil && !slices.ContainsFunc(allowed, value.is):
			r.warn(value, "its type is not allowed there")
		case seen[value.canonical()]:
			r.warn(value, "it equals an earlier value")
		default:
			s, seen[value.canonical()] = append(s, newLiteral(value, r.text[value.start:value.end])), true
		}
	}
	return s
}

// target returns the part of the file that a $ref points to.
func (r *reader) target(ref *node) *node {
	pointer, err := url.PathUnescape(ref.text)
	keys, at := strings.Split(pointer, "/"), r.top
	if err != nil || ref.kind != '"' || keys[0] != "#" {
		r.refuse(ref, `copy the part to $defs, and name it as "#/$defs/NAME"`, "is not supported: it must point into this file")
		return at
	}
	for _, key := range keys[1:] {
		if at = at.byKey[unescapeKey.Replace(key)]; at == nil {
			r.refuse(ref, "", "names %.200q, which is not in this file", ref.text)
			return r.top
		}
	}
	return at
}

// alternatives reads a oneOf. It refuses alternatives that overlap, since JSON Schema would then
// exclude the instances that they share.
func (r *reader) alternatives(n *node, allowed []string) shape {
	var all []shape
	for _, child := range n.children {
		s := r.shape(child, allowed)
		if r.mistake != nil {
			return nil
		}
		for i, earlier := range all {
			if instance := common(earlier, s); instance != "" {
				r.refuse(child, "make the alternatives disjoint, as a required const does", "overlaps alternative %d: both allow %.200s", i, instance)
			}
		}
		all = append(all, s)
	}
	return slices.Concat(all...)
}
