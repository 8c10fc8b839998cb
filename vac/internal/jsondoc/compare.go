package jsondoc

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Is reports whether the value equals want: nil, a bool, an int, a float64, a string, or an []any or a
// map[string]any of those. 8 equals 8.0, but true does not equal 1. An absent value equals nothing, and
// neither does a want of any other type.
func (v Value) Is(want any) bool {
	switch want := want.(type) {
	case nil:
		return v.Kind() == Null
	case bool:
		return v.Kind() == Bool && v.True() == want
	case int:
		return v.Is(float64(want))
	case float64:
		return v.Exact() && v.Float() == want
	case string:
		return v.Kind() == String && string(v.Bytes()) == want
	case []any:
		same := v.Kind() == Array && v.Len() == len(want)
		for i, element := range v.Elements() {
			same = same && element.Is(want[i])
		}
		return same
	case map[string]any:
		same := v.Kind() == Object && v.Len() == len(want)
		for key, member := range v.Members() {
			wanted, ok := want[key]
			same = same && ok && member.Is(wanted)
		}
		return same
	}
	return false
}

// Canonical appends a form that two values share only if they differ in no
// more than spacing, escapes, the order of keys and the spelling of a float.
// In it 1, 1.0 and true all differ, and so do 0.0 and -0.0.
func (v Value) Canonical(out []byte) []byte {
	switch kind := v.Kind(); {
	case kind == Object:
		type member struct {
			key   string
			value Value
		}
		var members []member
		for key, value := range v.Members() {
			members = append(members, member{key, value})
		}
		slices.SortFunc(members, func(a, b member) int { return strings.Compare(a.key, b.key) })
		out = append(out, '{')
		for _, m := range members {
			out = append(m.value.Canonical(strconv.AppendQuote(out, m.key)), ',')
		}
		return append(out, '}')
	case kind == Array:
		out = append(out, '[')
		for _, element := range v.Elements() {
			out = append(element.Canonical(out), ',')
		}
		return append(out, ']')
	case kind == String:
		return strconv.AppendQuote(out, v.Text())
	case v.Integral():
		return v.Integer(new(big.Int)).Append(out, 10)
	case kind == Number:
		return strconv.AppendFloat(out, v.Float(), 'e', -1, 64)
	case kind == Absent:
		return out
	default:
		return append(out, v.literal(kind)...)
	}
}
