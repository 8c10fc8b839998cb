package receipt

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/mutant"
)

// decode reads JSON into a struct, and refuses null and missing fields, which would otherwise become zero
// values. It checks for those first, so that a huge list of empty objects allocates nothing.
func decode(content []byte, into any) error {
	if err := checkComplete(jsontext.NewDecoder(bytes.NewReader(content)), reflect.TypeOf(into), layouts{}); err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}

func decodeAny(content []byte) (value any) {
	_ = json.Unmarshal(content, &value) // invalid JSON gives nil, which differs from any expected value
	return value
}

// A layout describes a struct's JSON: the type of each key, and the keys that are required.
type layout struct {
	types    map[string]reflect.Type
	required []string
}

type layouts map[reflect.Type]*layout

func (all layouts) of(t reflect.Type) *layout {
	if all[t] != nil {
		return all[t]
	}
	l := &layout{types: map[string]reflect.Type{}}
	for _, field := range reflect.VisibleFields(t) {
		key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		// A witness's kind is optional: no verdict depends on it.
		if l.types[key] = field.Type; key != "" && key != "-" && option == "" && field.Type != reflect.TypeFor[mutant.Failure]() {
			l.required = append(l.required, key)
		}
	}
	all[t] = l
	return l
}

// checkComplete reads one JSON value, and checks that it has no null, and every key that type t requires.
func checkComplete(d *jsontext.Decoder, t reflect.Type, known layouts) error {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch kind := d.PeekKind(); {
	case kind == 'n':
		_ = d.SkipValue()
		return fmt.Errorf("%s is missing or null", d.StackPointer())
	case t != nil && kind == '[' && t.Kind() == reflect.Slice:
		for _, err := d.ReadToken(); d.PeekKind() != ']'; {
			if err = cmp.Or(err, checkComplete(d, t.Elem(), known)); err != nil {
				return err
			}
		}
	case t != nil && kind == '{' && t.Kind() == reflect.Struct:
		l := known.of(t)
		lacking := slices.Clone(l.required)
		for _, _ = d.ReadToken(); d.PeekKind() == '"'; {
			token, _ := d.ReadToken() // on an error, the next read fails too
			key := token.String()
			lacking = slices.DeleteFunc(lacking, func(other string) bool { return other == key })
			if err := checkComplete(d, l.types[key], known); err != nil {
				return err
			}
		}
		if len(lacking) > 0 {
			_, _ = d.ReadToken()
			return fmt.Errorf("%s/%s is missing or null", d.StackPointer(), lacking[0])
		}
	default:
		return d.SkipValue()
	}
	_, err := d.ReadToken()
	return err
}

// difference returns the JSON Pointer of the first difference between two decoded values, and whether
// there is one.
func difference(a, b any) (pointer string, differ bool) {
	if reflect.DeepEqual(a, b) {
		return "", false
	}
	if a, ok := a.(map[string]any); ok {
		b, _ := b.(map[string]any)
		for _, key := range slices.Concat(slices.Sorted(maps.Keys(a)), slices.Sorted(maps.Keys(b))) {
			if below, differ := difference(a[key], b[key]); differ {
				return "/" + key + below, true
			}
		}
	}
	return "", true
}

// namesFormat reports whether the string at a path of keys in a JSON text names the receipt format, in any
// version.
func namesFormat(content []byte, keys ...string) bool {
	for _, key := range keys {
		var object map[string]jsontext.Value
		_ = json.Unmarshal(content, &object)
		content = object[key]
	}
	text, _ := decodeAny(content).(string)
	family, _, _ := strings.Cut(Format, "/")
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(text)), family)
}
