package prove

import (
	"cmp"
	"reflect"
	"unsafe"
)

// A Part gives the values of one field of a [Record], or one member of an [Object].
type Part struct {
	bounds Bounds
	fault  *Reason
	holds  reflect.Type
	open   func(target unsafe.Pointer) cursor
}

// Field names the part of a [Record] or an [Object] whose values come from u.
func Field[T any](name string, u Universe[T]) Part {
	return Part{u.Named(name).bounds, u.flaw(), reflect.TypeFor[T](), func(target unsafe.Pointer) cursor { return u.cursor((*T)(target)) }}
}

// combine returns the bounds of all parts together.
func combine(is string, parts []Part) (b Bounds, fault *Reason) {
	b = Bounds{Is: is, States: 1}
	seen := map[string]bool{}
	for _, part := range parts {
		if seen[part.bounds.Name] {
			fault = cmp.Or(fault, reasonf(badModel, "%s has the field %q twice", is, part.bounds.Name))
		}
		seen[part.bounds.Name], fault = true, cmp.Or(fault, part.fault)
		b.States, b.Parts = times(b.States, part.bounds.States), append(b.Parts, part.bounds)
	}
	return b, fault
}

// Record holds the struct T with every combination of its fields' values. The
// last changes fastest. A field that is left out is zero, and the bounds say so.
func Record[T any](fields ...Part) Universe[T] {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct {
		return broken[T]("a record must be a struct, and %v is none", t)
	}
	var u Universe[T]
	u.bounds, u.fault = combine("a record", fields)
	offsets, given := make([]uintptr, len(fields)), map[string]bool{}
	for i, part := range fields {
		field, found := t.FieldByName(part.bounds.Name)
		if !found || len(field.Index) > 1 {
			return broken[T]("%v has no field %q of its own", t, part.bounds.Name)
		}
		if field.Type != part.holds {
			return broken[T]("the field %s of %v has the type %v, but its universe holds %v", field.Name, t, field.Type, part.holds)
		}
		offsets[i], given[field.Name] = field.Offset, true
	}
	for field := range t.Fields() {
		if !given[field.Name] {
			u.bounds.Parts = append(u.bounds.Parts, Bounds{Name: field.Name, Is: "always zero", States: 1})
		}
	}
	u.open = func(target *T) cursor {
		r := &record[T]{target: target, size: u.Size()}
		for i, part := range fields {
			r.parts = append(r.parts, part.open(unsafe.Add(unsafe.Pointer(target), offsets[i])))
		}
		return r
	}
	return u
}

type record[T any] struct {
	product
	target *T
	size   uint64
	// fresh is set until the first write. Until then the target may still hold another universe's state,
	// and must be cleared.
	fresh bool
}

func (r *record[T]) first() bool {
	r.fresh = true
	return r.product.first()
}

func (r *record[T]) write(how extent) {
	if r.fresh || how != changes {
		*r.target, r.fresh, how = *new(T), false, max(how, whole)
	}
	r.product.write(how)
}

func (r *record[T]) tail() cursor { return r.tailOr(r, r.size) }
