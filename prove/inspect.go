package prove

import (
	"hash/maphash"
	"math"
	"reflect"
	"slices"
)

// A trail limits the traversal of a state, so that it ends even for a cyclic or huge one.
type trail struct {
	above []uintptr
	steps int
}

const maxDepth, maxSteps = 64, 1 << 20

// enter reports whether to descend into a pointer, a map, a slice or an interface. If so, leave must follow.
func (t *trail) enter(v reflect.Value) bool {
	var address uintptr
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Map {
		address = v.Pointer()
	}
	if t.steps++; t.steps > maxSteps || len(t.above) == maxDepth || address != 0 && slices.Contains(t.above, address) {
		return false
	}
	t.above = append(t.above, address)
	return true
}

func (t *trail) leave() { t.above = t.above[:len(t.above)-1] }

var jsonType = reflect.TypeFor[JSON]()

func isAbsent(v reflect.Value) bool {
	return v.Kind() == reflect.String && v.Len() == 0 && v.Type() == jsonType
}

func isScalar(v reflect.Value) bool { return v.Kind() <= reflect.Complex128 }

// weight returns the number of elements and members within a state. It may stop counting at enough.
func (t *trail) weight(v reflect.Value, enough int) (n int) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == jsonType {
			return textWeight(v.String(), enough)
		}
	case reflect.Struct:
		for i, fields := 0, v.NumField(); i < fields && n < enough; i++ {
			if field := v.Field(i); isScalar(field) {
				n++
			} else if !isAbsent(field) {
				n += 1 + t.weight(field, enough-n-1)
			}
		}
	case reflect.Array, reflect.Slice:
		if n = v.Len(); n > 0 && n < enough && !isScalar(v.Index(0)) && t.enter(v) {
			for i := 0; i < v.Len() && n < enough; i++ {
				n += t.weight(v.Index(i), enough-n)
			}
			t.leave()
		}
	case reflect.Map:
		if t.enter(v) {
			for entries := v.MapRange(); entries.Next(); {
				if value := entries.Value(); !isAbsent(value) {
					n += 1 + t.weight(value, enough)
				}
			}
			t.leave()
		}
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() && t.enter(v) {
			n = t.weight(v.Elem(), enough)
			t.leave()
		}
	}
	return n
}

func textWeight(text string, enough int) (n int) {
	quoted := false
	for i := 0; i < len(text)-1 && n < enough; i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',', c == '[' && text[i+1] != ']', c == '{' && text[i+1] != '}':
			n++
		}
	}
	return n
}

var seed = maphash.MakeSeed()

func mix(sum, value uint64) uint64 {
	sum = (sum ^ value) * 0x9e3779b97f4a7c15
	return sum ^ sum>>32 + 1
}

// digest returns a hash of all that can be reached from a state.
func (t *trail) digest(v reflect.Value) (sum uint64) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool && v.Bool():
		return 1
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return math.Float64bits(v.Float())
	case kind == reflect.String:
		return maphash.String(seed, v.String())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			sum = mix(sum, t.digest(v.Field(i)))
		}
	case (kind == reflect.Array || kind == reflect.Slice) && t.enter(v):
		for i := range v.Len() {
			sum = mix(sum, t.digest(v.Index(i)))
		}
		t.leave()
	case kind == reflect.Map && t.enter(v):
		sum = t.digestMap(v)
		t.leave()
	case (kind == reflect.Pointer || kind == reflect.Interface) && !v.IsNil() && t.enter(v):
		sum = mix(1, t.digest(v.Elem()))
		t.leave()
	}
	return sum
}

// digestMap sums the entries' hashes, so that the result does not depend on iteration order.
func (t *trail) digestMap(v reflect.Value) (sum uint64) {
	for entries := v.MapRange(); entries.Next(); {
		sum += mix(mix(1, t.digest(entries.Key())), t.digest(entries.Value()))
	}
	return sum
}
