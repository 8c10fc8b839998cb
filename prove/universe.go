package prove

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"math/bits"
	"reflect"
)

// A Universe is a finite sequence of states, which knows its size without being walked. A state that
// occurs in it twice is counted twice.
//
// A mistake in building one carries over to every universe built from it, and [Run] reports it.
type Universe[T any] struct {
	bounds Bounds
	fault  *Reason
	// open returns a cursor that writes to the target.
	open func(target *T) cursor
	// present, if set, returns the universe less its [Absent] states.
	present func() Universe[T]
}

// Bounds say in words what a universe, or a part of one, holds.
type Bounds struct {
	// Name is a field's, a case's, or the one given by [Universe.Named].
	Name   string   `json:"name,omitempty"`
	Is     string   `json:"is"`
	States uint64   `json:"states"`
	Parts  []Bounds `json:"parts,omitempty"`
}

// A cursor steps through a universe. Stepping is cheap, since a state is built only when write is called.
type cursor interface {
	// first and next move to the first or next state, and report whether there is one. Once next has
	// returned false, it keeps doing so until first is called.
	first() bool
	next() bool
	// write stores the current state in the target.
	write(extent)
	// tail returns the cursor of the fastest-changing part, or nil. Until that runs out of states,
	// stepping and writing it alone has the same effect as stepping and writing the whole, and is faster.
	tail() cursor
	close()
}

// An extent says how much of a state to write.
type extent int

const (
	// changes writes only what has changed since the last write.
	changes extent = iota
	whole
	// unshared writes the whole state, in memory that no later state will reuse.
	unshared
)

// minTail is the smallest part that is worth stepping on its own.
const minTail = 8

// Size returns the number of states by formula, or [math.MaxUint64] if that is too large to say.
func (u Universe[T]) Size() uint64 { return u.bounds.States }

// Err returns the first mistake that was made in building the universe.
func (u Universe[T]) Err() error {
	if fault := u.flaw(); fault != nil {
		return errors.New(fault.Detail)
	}
	return nil
}

// Named returns the universe under a name, for the certificate.
func (u Universe[T]) Named(name string) Universe[T] {
	u.bounds.Name = name
	return u
}

// All yields the states in order. The caller may keep them.
func (u Universe[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		var state T
		c := u.cursor(&state)
		defer c.close()
		how := unshared
		if reflect.TypeFor[T]().Kind() == reflect.String {
			how = changes
		}
		for more := c.first(); more; more = c.next() {
			if c.write(how); !yield(state) {
				return
			}
		}
	}
}

func (u Universe[T]) flaw() *Reason {
	if u.open == nil {
		return cmp.Or(u.fault, reasonf(badModel, "a universe is the zero value"))
	}
	return u.fault
}

func (u Universe[T]) cursor(target *T) cursor {
	if u.flaw() != nil {
		return &counter{}
	}
	return u.open(target)
}

func broken[T any](format string, args ...any) Universe[T] {
	return Universe[T]{bounds: Bounds{Is: "a mistake"}, fault: reasonf(badModel, format, args...)}
}

// maxStates keeps every count exact for a JSON reader that parses numbers as floats.
const maxStates = 1 << 53

func total[T any](universes []Universe[T]) (size uint64, fault *Reason) {
	for _, u := range universes {
		size, fault = plus(size, u.Size()), cmp.Or(fault, u.flaw())
	}
	if size > maxStates {
		fault = cmp.Or(fault, reasonf(badModel, "there are more than 2^53 states, and no walk would end"))
	}
	return size, fault
}

// plus and times saturate at math.MaxUint64.
func plus(a, b uint64) uint64 {
	if sum, carry := bits.Add64(a, b, 0); carry == 0 {
		return sum
	}
	return math.MaxUint64
}

func times(a, b uint64) uint64 {
	if high, low := bits.Mul64(a, b); high == 0 {
		return low
	}
	return math.MaxUint64
}

// A counter is a cursor that only counts positions, and writes nothing. The zero value is an empty cursor.
type counter struct{ at, size uint64 }

func (c *counter) first() bool  { c.at = 0; return c.size > 0 }
func (c *counter) next() bool   { c.at++; return c.at < c.size }
func (c *counter) write(extent) {}
func (c *counter) tail() cursor { return nil }
func (c *counter) close()       {}

// A product steps through its parts as an odometer does: the last changes fastest.
type product struct {
	parts []cursor
	// stale is the first part that has changed since the last write.
	stale int
}

func (p *product) first() bool {
	p.stale = 0
	return restart(p.parts)
}

func (p *product) next() bool {
	for i := len(p.parts) - 1; i >= 0; i-- {
		if p.parts[i].next() {
			p.stale = min(p.stale, i)
			return restart(p.parts[i+1:])
		}
	}
	return false
}

// restart moves each part to its first state. It fails if a part is empty, or is a sequence that cannot
// start again; the latter then shows as a miscount.
func restart(parts []cursor) bool {
	for _, part := range parts {
		if !part.first() {
			return false
		}
	}
	return true
}

func (p *product) tail() cursor {
	if len(p.parts) == 0 {
		return nil
	}
	return p.parts[len(p.parts)-1].tail()
}

// tailOr returns the tail of the last part if it has one. Otherwise it returns owner, if size is at least
// minTail.
func (p *product) tailOr(owner cursor, size uint64) cursor {
	if t := p.tail(); t != nil || size < minTail {
		return t
	}
	return owner
}

func (p *product) write(how extent) {
	if how != changes {
		p.stale = 0
	}
	for ; p.stale < len(p.parts); p.stale++ {
		p.parts[p.stale].write(how)
	}
}

func (p *product) close() {
	for _, part := range p.parts {
		part.close()
	}
}
