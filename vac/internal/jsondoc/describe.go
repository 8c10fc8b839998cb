package jsondoc

import (
	"fmt"
	"sort"
	"strconv"
	"strings"
)

// Pointer returns the value's place as a JSON Pointer. In JSON Lines, that starts at its record.
func (v Value) Pointer() string {
	d := v.doc
	start := d.nodes[v.at].start
	var pointer strings.Builder
	for at := d.roots[sort.Search(len(d.roots), func(i int) bool { return d.nodes[d.roots[i]].start > start })-1]; at != v.at; {
		parent := d.nodes[at]
		i := sort.Search(int(parent.to-parent.from), func(i int) bool { return d.nodes[int(parent.from)+i].start > start }) - 1
		if at = parent.from + uint32(i); d.text[parent.start] == '{' {
			pointer.WriteString("/" + escape(string(d.unquoted(at-1))))
		} else {
			pointer.WriteString("/" + strconv.Itoa(i))
		}
	}
	return pointer.String() + v.below
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

func escape(key string) string { return pointerEscapes.Replace(key) }

// Place returns the value's place, for a message.
func (v Value) Place() string {
	pointer := clip(v.Pointer(), 200)
	switch {
	case v.doc.lines:
		return strings.TrimSpace(fmt.Sprintf("line %d %s", v.doc.line(int(v.doc.nodes[v.at].start)), pointer))
	case pointer == "":
		return "the top level"
	}
	return pointer
}

// String describes the value briefly, for a message.
func (v Value) String() string {
	switch kind := v.Kind(); {
	case kind == Absent:
		return "missing"
	case kind == String:
		return quote(v.Text())
	case kind == Array && v.Len() == 0:
		return "an empty array"
	case kind == Array:
		return "an array of " + strconv.Itoa(v.Len())
	case kind == Object && v.Len() == 0:
		return "an empty object"
	case kind == Object:
		return "an object"
	default:
		return clip(string(v.literal(kind)), 80)
	}
}

func quote(text string) string { return strconv.Quote(clip(text, 80)) }

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
