package receipt

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// decode reads JSON into a struct, and refuses what that would otherwise take
// for a zero value: a null, and a missing field.
func decode(content []byte, into any) error {
	if err := json.Unmarshal(content, into); err != nil {
		return err
	}
	return complete(generic(content), generic(encode(into)), "")
}

func generic(content []byte) (value any) {
	_ = json.Unmarshal(content, &value) // what is not JSON is nil, which equals nothing of ours
	return value
}

// complete checks that got has a value wherever written has one.
func complete(got, written any, pointer string) error {
	switch got := got.(type) {
	case nil:
		return fmt.Errorf("%s is missing or null", pointer)
	case map[string]any:
		written, _ := written.(map[string]any)
		keys := slices.AppendSeq(slices.Collect(maps.Keys(got)), maps.Keys(written))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			// The kind only qualifies a witness.
			if _, there := got[key]; there || key != "kind" || !strings.HasSuffix(pointer, "/witness") {
				if err := complete(got[key], written[key], pointer+"/"+key); err != nil {
					return err
				}
			}
		}
	case []any:
		written, _ := written.([]any)
		for i, element := range got {
			var counterpart any
			if i < len(written) {
				counterpart = written[i]
			}
			if err := complete(element, counterpart, pointer+"/"+strconv.Itoa(i)); err != nil {
				return err
			}
		}
	}
	return nil
}

// difference returns the first place at which two JSON values differ, and whether there is one.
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

// marked reports whether the string at some keys of a JSON text names any version of the receipt format.
func marked(content []byte, keys ...string) bool {
	for _, key := range keys {
		var object map[string]jsontext.Value
		_ = json.Unmarshal(content, &object)
		content = object[key]
	}
	text, _ := generic(content).(string)
	family, _, _ := strings.Cut(Format, "/")
	return strings.HasPrefix(strings.ToLower(strings.TrimSpace(text)), family)
}
