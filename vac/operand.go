package vac

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/naysay/naysay/vac/internal/jsondoc"
)

// An operand is a position in the manifest or in an artifact. Its value can be read only through a method
// that demands a type, such as number or text. If the value is missing, null or of another type, the
// method refuses the bundle and ends the attempt (see verifier.attempt). So a forger cannot switch a
// comparison off by removing its operand, unless the code opts in with has or given.
type operand struct {
	value jsondoc.Value
	file  *file
	// reason is the name under which a fault at this position is reported.
	reason string
}

// A file is where operands come from.
type file struct {
	v    *verifier
	path string
}

func (o operand) at(value jsondoc.Value) operand { return operand{value, o.file, o.reason} }

// as returns the same position, with faults at or below it reported under another reason.
func (o operand) as(reason string) operand { return operand{o.value, o.file, reason} }

func (o operand) get(key string) operand { return o.at(o.value.Get(key)) }

// has reports whether an optional key exists, even as null.
func (o operand) has(key string) bool { return o.value.Get(key).Kind() != jsondoc.Absent }

// given reports whether an optional value is present and not null.
func (o operand) given() bool { return o.value.Kind() > jsondoc.Null }

func (o operand) refuse(format string, args ...any) {
	o.file.v.refuse(o.reason, o.file.path, "%s %s", o.value.Place(), fmt.Sprintf(format, args...))
}

func (o operand) stop(format string, args ...any) {
	o.file.v.stop(o.reason, o.file.path, "%s %s", o.value.Place(), fmt.Sprintf(format, args...))
}

// need refuses the value and ends the attempt unless holds is true. wanted describes what it should be.
func (o operand) need(holds bool, wanted string) {
	if !holds {
		o.stop("is %s, but must be %s", o.value, wanted)
	}
}

// must refuses the value unless it equals want, as [jsondoc.Value.Is] compares them. It does not end the
// attempt. source says where want came from, with a verb, as in "the rows give".
func (o operand) must(want any, source string) {
	if !o.value.Is(want) {
		o.refuse("is %s, but %s %s", o.value, source, show(want))
	}
}

// follows refuses an artifact's stated value unless it equals want, which was recomputed from its rows.
func (o operand) follows(want any) { o.as(RawAggregateMismatch).must(want, "the rows give") }

func show(value any) string {
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("%.80q", value)
	case []any:
		// Show only the first entry: the whole list could be far larger than the evidence.
		if len(value) > 1 {
			return fmt.Sprintf("%d entries, the first being %s", len(value), show(value[0]))
		}
	}
	text, _ := json.Marshal(value)
	return fmt.Sprintf("%.300s", text)
}

func (o operand) boolean() bool {
	o.need(o.value.Kind() == jsondoc.Bool, "true or false")
	return o.value.True()
}

func (o operand) number() float64 {
	o.need(o.value.Kind() == jsondoc.Number, "a number")
	return o.value.Float()
}

func (o operand) between(least, most float64) float64 {
	n := o.number()
	if n < least || n > most {
		o.stop("is %s, but must be from %v to %v", o.value, least, most)
	}
	return n
}

// maxCount is the limit up to which a float64 holds every integer exactly.
const maxCount = 1<<53 - 1

func (o operand) integer(least, most float64) float64 {
	o.need(o.value.Integral(), "a whole number")
	return o.between(least, most)
}

// str returns any string, and text one that is not blank.
func (o operand) str() string {
	o.need(o.value.Kind() == jsondoc.String, "a string")
	return o.value.Text()
}

func (o operand) text() string {
	o.need(isText(o.value), "text")
	return o.value.Text()
}

func isText(value jsondoc.Value) bool {
	return len(bytes.TrimLeftFunc(value.Bytes(), jsondoc.IsSpace)) > 0
}

func (o operand) oneOf(labels ...string) string {
	i := slices.IndexFunc(labels, func(label string) bool { return string(o.value.Bytes()) == label })
	if i < 0 {
		o.stop("is %s, but must be one of %s", o.value, strings.Join(labels, ", "))
	}
	return labels[i]
}

// An id names a group of rows. Equal numbers are one id, however they are written.
type id struct {
	text   string
	number float64
	kind   jsondoc.Kind
}

func (o operand) id() id {
	o.need(o.value.Kind() == jsondoc.String || o.value.Exact(), "a string or a number")
	if o.value.Kind() == jsondoc.String {
		return id{text: o.value.Text(), kind: jsondoc.String}
	}
	return id{number: o.value.Float(), kind: jsondoc.Number}
}

func (i id) String() string {
	if i.kind == jsondoc.String {
		return i.text
	}
	return show(i.number)
}

func (o operand) object() operand {
	o.need(o.value.Kind() == jsondoc.Object, "an object")
	return o
}

func (o operand) array() operand {
	o.need(o.value.Kind() == jsondoc.Array, "an array")
	return o
}

// objects requires an array of objects.
func (o operand) objects() operand {
	for element := range o.elements() {
		element.object()
	}
	return o
}

// nonEmpty refuses an empty array or object, since any claim about no cases is vacuously true.
func (o operand) nonEmpty() operand {
	if o.len() == 0 {
		o.stop("is %s, so there is nothing to examine", o.value)
	}
	return o
}

func (o operand) len() int { return o.value.Len() }

func (o operand) elements() iter.Seq[operand] {
	o.array()
	return func(yield func(operand) bool) {
		for _, element := range o.value.Elements() {
			if !yield(o.at(element)) {
				return
			}
		}
	}
}

func (o operand) members() iter.Seq2[string, operand] {
	o.object()
	return func(yield func(string, operand) bool) {
		for key, member := range o.value.Members() {
			if !yield(key, o.at(member)) {
				return
			}
		}
	}
}

// list applies read to each element of an array, and returns the results.
func list[T any](o operand, read func(operand) T) []T {
	all := make([]T, 0, o.len())
	for element := range o.elements() {
		all = append(all, read(element))
	}
	return all
}

// only refuses an object with any key but these.
func (o operand) only(keys ...string) {
	for key := range o.members() {
		if !slices.Contains(keys, key) {
			o.refuse("has the key %s, which nothing recomputes", show(key))
			return
		}
	}
}
