package prove

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// encode writes a state as JSON. Unlike encoding/json it cannot fail, and it shows
// unexported and empty fields: a counterexample must leave out nothing that a predicate could see.
func encode[T any](state *T) []byte {
	return appendValue(make([]byte, 0, 256), reflect.ValueOf(state).Elem(), 0)
}

// describe returns a state's text for the bounds, and its weight.
func describe[T any](state *T) (text string, weight int) {
	if isAbsent(reflect.ValueOf(state).Elem()) {
		return "absent", -1 // it takes back the one that its place counts for
	}
	encoded, quoted := encode(state), false
	for i := 0; i < len(encoded); i++ {
		switch c := encoded[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',', (c == '[' || c == '{') && encoded[i+1] != c+2: // ] and } come two after their openers
			weight++
		}
	}
	return string(encoded), weight
}

func isAbsent(v reflect.Value) bool { return v.Type() == reflect.TypeFor[JSON]() && v.Len() == 0 }

// mostDepth ends a cycle of pointers.
const mostDepth = 40

// appendValue needs v to be addressable.
func appendValue(out []byte, v reflect.Value, depth int) []byte {
	if !v.CanInterface() {
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // now readable, although it is unexported
	}
	if depth > mostDepth {
		return quote(out, "(too deep)")
	}
	if own, ok := ownForm(v); ok {
		return append(out, own...)
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice, reflect.Func, reflect.Chan:
		if v.IsNil() {
			return append(out, "null"...)
		}
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return strconv.AppendBool(out, v.Bool())
	case v.CanInt():
		return strconv.AppendInt(out, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(out, v.Uint(), 10)
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		return strconv.AppendFloat(out, v.Float(), 'g', -1, v.Type().Bits())
	case v.CanFloat(), v.CanComplex():
		return quote(out, fmt.Sprint(v))
	case kind == reflect.String:
		return quote(out, v.String())
	case kind == reflect.Slice && v.Type().Elem() == reflect.TypeFor[byte]() && utf8.Valid(v.Bytes()):
		return quote(out, string(v.Bytes()))
	case kind == reflect.Pointer:
		return appendValue(out, v.Elem(), depth+1)
	case kind == reflect.Interface:
		return appendValue(out, addressable(v.Elem()), depth+1)
	case kind == reflect.Slice, kind == reflect.Array:
		out = append(out, '[')
		for i := range v.Len() {
			out = append(appendValue(out, v.Index(i), depth+1), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case kind == reflect.Struct:
		return appendStruct(out, v, depth+1)
	case kind == reflect.Map:
		return appendMap(out, v, depth+1)
	}
	return quote(out, "("+v.Type().String()+")")
}

// ownForm returns the JSON that a value gives of itself. A number with a name is shown by that.
func ownForm(v reflect.Value) (text []byte, ok bool) {
	if v.Kind() != reflect.Struct && v.Type().PkgPath() == "" {
		return nil, false // it can have no methods
	}
	switch own := v.Addr().Interface().(type) {
	case *JSON:
		if *own == Absent {
			return quote(nil, "(absent)"), true
		}
		var compact bytes.Buffer
		err := json.Compact(&compact, []byte(*own))
		return compact.Bytes(), err == nil
	case json.Marshaler, encoding.TextMarshaler:
		text, err := json.Marshal(own)
		return text, err == nil
	case fmt.Stringer:
		if v.CanInt() || v.CanUint() {
			return quote(nil, own.String()), true
		}
	}
	return nil, false
}

func addressable(v reflect.Value) reflect.Value {
	place := reflect.New(v.Type()).Elem()
	place.Set(v)
	return place
}

func appendStruct(out []byte, v reflect.Value, depth int) []byte {
	out = append(out, '{')
	for i := range v.NumField() {
		if field := v.Type().Field(i); !isAbsent(v.Field(i)) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			out = append(quote(out, cmp.Or(strings.TrimPrefix(name, "-"), field.Name)), ':')
			out = append(appendValue(out, v.Field(i), depth), ',')
		}
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}')
}

func appendMap(out []byte, v reflect.Value, depth int) []byte {
	var members [][]byte
	for key, value := range v.Seq2() {
		name := appendValue(nil, addressable(key), depth)
		if name[0] != '"' {
			name = quote(nil, string(name))
		}
		if !isAbsent(value) {
			members = append(members, appendValue(append(name, ':'), addressable(value), depth))
		}
	}
	slices.SortFunc(members, bytes.Compare)
	return append(append(append(out, '{'), bytes.Join(members, []byte(","))...), '}')
}

func quote(out []byte, text string) []byte {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return append(append(append(out, '"'), text...), '"')
	}
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // every string can be written
	return buffer.Bytes()[:buffer.Len()-1]
}
