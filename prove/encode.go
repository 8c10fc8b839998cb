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
	return new(trail).appendValue(nil, reflect.ValueOf(state).Elem())
}

// describe returns a state's text for the bounds.
func describe[T any](state *T) string {
	if isAbsent(reflect.ValueOf(state).Elem()) {
		return "absent"
	}
	return string(encode(state))
}

// appendValue appends v as JSON. v must be addressable.
func (t *trail) appendValue(out []byte, v reflect.Value) []byte {
	if !v.CanInterface() {
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // now readable, although it is unexported
	}
	if own, ok := ownForm(v); ok {
		return append(out, own...)
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice, reflect.Func, reflect.Chan:
		if v.IsNil() {
			return append(out, "null"...)
		}
		if !t.enter(v) {
			return quote(out, "(a cycle, or too much)")
		}
		defer t.leave()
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
		return t.appendValue(out, v.Elem())
	case kind == reflect.Interface:
		return t.appendValue(out, addressable(v.Elem()))
	case kind == reflect.Slice, kind == reflect.Array:
		out = append(out, '[')
		for i := range v.Len() {
			out = append(t.appendValue(out, v.Index(i)), ',')
		}
		return append(bytes.TrimSuffix(out, []byte(",")), ']')
	case kind == reflect.Struct:
		return t.appendStruct(out, v)
	case kind == reflect.Map:
		return t.appendMap(out, v)
	}
	return quote(out, "("+v.Type().String()+")")
}

// ownForm returns the JSON from a value's own marshalling method or, for an integer, its String method.
func ownForm(v reflect.Value) (text []byte, ok bool) {
	// Do not trust a struct's method if it has exported fields: the method may come from an embedded
	// field, and omit the rest.
	if v.Kind() == reflect.Struct && slices.ContainsFunc(reflect.VisibleFields(v.Type()), reflect.StructField.IsExported) {
		return nil, false
	}
	defer func() { _ = recover() }() // the method may panic on a state that it never expected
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

func (t *trail) appendStruct(out []byte, v reflect.Value) []byte {
	out = append(out, '{')
	for i := range v.NumField() {
		if field := v.Type().Field(i); !isAbsent(v.Field(i)) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			out = append(quote(out, cmp.Or(strings.TrimPrefix(name, "-"), field.Name)), ':')
			out = append(t.appendValue(out, v.Field(i)), ',')
		}
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}')
}

func (t *trail) appendMap(out []byte, v reflect.Value) []byte {
	var members [][]byte
	for key, value := range v.Seq2() {
		name := t.appendValue(nil, addressable(key))
		if name[0] != '"' {
			name = quote(nil, string(name))
		}
		if !isAbsent(value) {
			members = append(members, t.appendValue(append(name, ':'), addressable(value)))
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
