package prove

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
)

// Union holds the states of each universe in turn.
func Union[T any](universes ...Universe[T]) Universe[T] {
	universes = slices.Clone(universes)
	u := Universe[T]{bounds: Bounds{Is: "any of"}}
	for _, part := range universes {
		u.bounds.States, u.fault = plus(u.Size(), part.Size()), cmp.Or(u.fault, part.flaw())
		if part.bounds.Is != nothing {
			u.bounds.Parts = appendBounds(u.bounds.Parts, part.bounds)
		}
	}
	if len(u.bounds.Parts) == 1 {
		u.bounds = u.bounds.Parts[0]
	}
	u.open = func(target *T) cursor {
		c := &union{}
		for _, part := range universes {
			c.parts = append(c.parts, part.cursor(target))
		}
		return c
	}
	u.present = func() Universe[T] {
		parts := slices.Clone(universes)
		for i, part := range parts {
			parts[i] = part.withoutAbsent()
		}
		return Union(parts...)
	}
	return u
}

func (u Universe[T]) withoutAbsent() Universe[T] {
	if u.present == nil {
		return u
	}
	return u.present().Named(u.bounds.Name)
}

// appendBounds appends b, merging it with the previous entry if both are plain lists of values.
func appendBounds(all []Bounds, b Bounds) []Bounds {
	lists := func(b Bounds) bool { return b.Name == "" && b.Parts == nil && strings.HasPrefix(b.Is, oneOf) }
	if last := len(all) - 1; last >= 0 && lists(all[last]) && lists(b) {
		all[last] = Bounds{Is: all[last].Is + ", " + b.Is[len(oneOf):], States: plus(all[last].States, b.States)}
		return all
	}
	return append(all, b)
}

type union struct {
	parts []cursor
	at    int
}

func (u *union) first() bool { return u.start(0) }
func (u *union) next() bool  { return u.at < len(u.parts) && (u.parts[u.at].next() || u.start(u.at+1)) }

func (u *union) start(from int) bool {
	for u.at = from; u.at < len(u.parts); u.at++ {
		if u.parts[u.at].first() {
			return true
		}
	}
	return false
}

func (u *union) write(how extent) { u.parts[u.at].write(how) }
func (u *union) tail() cursor     { return u.parts[u.at].tail() }
func (u *union) close()           { (&product{parts: u.parts}).close() }

// Optional holds nil, and then a pointer to each state of u.
func Optional[T any](u Universe[T]) Universe[*T] {
	return Union(OneOf[*T](nil), convert(u, func(state *T) *T { return state }))
}

// Map holds what f makes of each state of u. The bounds are those of u.
func Map[A, T any](u Universe[A], f func(A) T) Universe[T] {
	return convert(u, func(state *A) T { return f(*state) })
}

func convert[A, T any](u Universe[A], f func(*A) T) Universe[T] {
	return Universe[T]{bounds: u.bounds, fault: u.flaw(), open: func(target *T) cursor {
		c := &converted[A, T]{f: f, target: target}
		c.cursor = u.cursor(&c.source)
		return c
	}}
}

type converted[A, T any] struct {
	cursor
	source A
	f      func(*A) T
	target *T
}

func (c *converted[A, T]) write(how extent) {
	c.cursor.write(how)
	source := &c.source
	if how == unshared {
		source = new(c.source)
	}
	*c.target = c.f(source)
}

// tail returns nil: writing only the source's tail would not update the target.
func (c *converted[A, T]) tail() cursor { return nil }

// A dependent universe's size is a sum with one term for each choice, so the choices are limited. Its
// bounds list the first few cases, and give a hash of the rest.
const maxCases, maxCasesShown = 1 << 20, 16

// Depend holds, for each choice in turn, the states of the universe then(choice). It calls then again in
// each walk, so then must be deterministic.
func Depend[A, T any](choices Universe[A], then func(A) Universe[T]) Universe[T] {
	if choices.Size() > maxCases {
		return broken[T]("a universe may depend on at most %d choices, and this one has %d", maxCases, choices.Size())
	}
	u := Universe[T]{bounds: Bounds{Is: "by an earlier choice", Parts: []Bounds{choices.Named(cmp.Or(choices.bounds.Name, "the choice")).bounds}}, fault: choices.flaw()}
	cases, rest, digest := uint64(0), uint64(0), sha256.New()
	for choice := range choices.All() {
		if cases++; cases > choices.Size() {
			break
		}
		name := "if " + describe(&choice)
		part := then(choice).Named(name)
		if u.bounds.States, u.fault = plus(u.Size(), part.Size()), cmp.Or(u.fault, part.flaw()); cases <= maxCasesShown {
			u.bounds.Parts = append(u.bounds.Parts, part.bounds)
		} else {
			rest = plus(rest, part.Size())
			fmt.Fprintf(digest, "%q\n", part.bounds.lines(""))
		}
	}
	if cases != choices.Size() {
		u.fault = cmp.Or(u.fault, miscounted("the choices of a dependent universe", States{choices.Size(), cases}))
	}
	if cases > maxCasesShown {
		u.bounds.Parts = append(u.bounds.Parts, Bounds{Name: "otherwise", Is: fmt.Sprintf("%d more cases, whose bounds have the SHA-256 %x", cases-maxCasesShown, digest.Sum(nil)), States: rest})
	}
	u.open = func(target *T) cursor {
		d := &dependent[A, T]{cursor: &counter{}, then: then, target: target}
		d.choices = choices.cursor(&d.choice)
		return d
	}
	return u
}

// A dependent is the cursor of [Depend]. The embedded cursor steps through the current choice's universe.
type dependent[A, T any] struct {
	cursor
	choices cursor
	choice  A
	then    func(A) Universe[T]
	target  *T
}

func (d *dependent[A, T]) first() bool { return d.start(d.choices.first()) }
func (d *dependent[A, T]) next() bool  { return d.cursor.next() || d.start(d.choices.next()) }

func (d *dependent[A, T]) start(more bool) bool {
	for ; more; more = d.choices.next() {
		d.cursor.close()
		d.choices.write(unshared)
		if d.cursor = d.then(d.choice).cursor(d.target); d.cursor.first() {
			return true
		}
	}
	d.cursor.close()
	d.cursor = &counter{}
	return false
}

func (d *dependent[A, T]) close() {
	d.cursor.close()
	d.choices.close()
}
