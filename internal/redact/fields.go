package redact

import (
	"reflect"
	"slices"
)

// Fields redacts, in place, each string and list of strings with the tag `redact:""` that can be reached from a pointer.
// That tag is for what tests, verifiers and their users write, such as a test's name, and never for source.
func Fields(pointer any) { walk(reflect.ValueOf(pointer), false) }

func walk(v reflect.Value, tagged bool) {
	switch v.Kind() {
	case reflect.String:
		if tagged && v.CanSet() {
			v.SetString(Text(v.String()))
		}
	case reflect.Pointer, reflect.Interface:
		walk(v.Elem(), tagged)
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return
		}
		for i := range v.Len() {
			walk(v.Index(i), tagged)
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			changed := reflect.New(value.Type()).Elem()
			changed.Set(value)
			walk(changed, tagged)
			v.SetMapIndex(key, changed)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			if _, tagged := field.Tag.Lookup("redact"); field.IsExported() {
				walk(value, tagged)
			}
		}
	}
}

// List returns a redacted copy of some texts.
func List(texts []string) []string {
	texts = slices.Clone(texts)
	walk(reflect.ValueOf(texts), true)
	return texts
}
