package prove

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"unsafe"
)

// JSON is the text of one JSON value, on one line, or [Absent]. Unlike a Go value it can be missing, null
// or of the wrong type, which is how many forgeries work.
type JSON string

// Absent is no value. An [Object] or an [Array] leaves it out.
const Absent JSON = ""

// Values holds the given JSON texts. One may be [Absent].
func Values(texts ...JSON) Universe[JSON] {
	texts = slices.Clone(texts)
	for i, text := range texts {
		var compact bytes.Buffer
		if err := json.Compact(&compact, []byte(text)); err != nil && text != Absent {
			return broken[JSON]("%#q is not JSON: %v", text, err)
		}
		texts[i] = JSON(compact.String())
	}
	return OneOf(texts...)
}

// Encoded holds each state of u as encoding/json writes it. A state that it cannot write is a panic.
func Encoded[T any](u Universe[T]) Universe[JSON] {
	return convert(u, func(state *T) JSON {
		if n, ok := any(state).(*int64); ok {
			return JSON(strconv.FormatInt(*n, 10))
		}
		text, err := json.Marshal(state)
		if err != nil {
			panic(err)
		}
		return JSON(text)
	})
}

// Array holds every JSON array of least to most elements, shortest first.
func Array(least, most int, element Universe[JSON]) Universe[JSON] {
	return Map(List(least, most, element.withoutAbsent()), func(elements []JSON) JSON { return join('[', nil, elements, ']') })
}

// Object holds every JSON object that its members' values combine to. Each
// member is a [Field] of a universe of [JSON]; one that may be [Absent] is optional.
func Object(members ...Part) Universe[JSON] {
	var values Universe[[]JSON]
	values.bounds, values.fault = combine("an object", members)
	keys := make([]string, len(members))
	for i, member := range members {
		if keys[i] = string(quote(nil, member.bounds.Name)) + ":"; member.holds != reflect.TypeFor[JSON]() {
			return broken[JSON]("the member %q of an object holds %v, not JSON; Encoded converts it", member.bounds.Name, member.holds)
		}
	}
	values.open = func(target *[]JSON) cursor {
		c := &product{}
		*target = make([]JSON, len(members))
		for i, member := range members {
			c.parts = append(c.parts, member.open(unsafe.Pointer(&(*target)[i])))
		}
		return c
	}
	return Map(values, func(values []JSON) JSON { return join('{', keys, values, '}') })
}

func join(opening byte, keys []string, values []JSON, closing byte) JSON {
	text := append(make([]byte, 0, 512), opening)
	for i, value := range values {
		if value == Absent {
			continue
		}
		if len(text) > 1 {
			text = append(text, ',')
		}
		if keys != nil {
			text = append(text, keys[i]...)
		}
		text = append(text, value...)
	}
	return JSON(append(text, closing))
}

// Loose holds the states of u, and then what a forger might put in their place: nothing, null, the empty
// value of each type, true, and the first value of u inside a string and inside an array.
func Loose(u Universe[JSON]) Universe[JSON] {
	// Leave out the extra values that u already has. Search only the start of u: they are small, so they
	// would come early.
	const searched = 1 << 16
	others, seen, first := []JSON{Absent, `null`, `""`, `[]`, `{}`, `0`, `false`, `true`}, 0, Absent
	for state := range u.All() {
		if first == Absent && state != Absent {
			first = state
			others = append(others, JSON(quote(nil, string(first))), "["+first+"]")
		}
		if others, seen = slices.DeleteFunc(others, func(other JSON) bool { return other == state }), seen+1; seen == searched {
			break
		}
	}
	return Union(u, OneOf(others...))
}
