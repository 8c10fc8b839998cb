package prove

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

const oneOf, nothing = "one of ", "nothing"

// OneOf holds the given values.
func OneOf[T any](values ...T) Universe[T] {
	values = slices.Clone(values)
	texts := make([]string, len(values))
	for i := range values {
		texts[i] = describe(&values[i])
	}
	u := Universe[T]{bounds: Bounds{Is: oneOf + strings.Join(texts, ", "), States: uint64(len(values))}}
	if len(values) == 0 {
		u.bounds.Is = nothing
	}
	u.open = func(target *T) cursor { return &choice[T]{counter{size: u.Size()}, values, target} }
	u.present = func() Universe[T] {
		return OneOf(slices.DeleteFunc(slices.Clone(values), func(value T) bool { return any(value) == Absent })...)
	}
	return u
}

type choice[T any] struct {
	counter
	values []T
	target *T
}

func (c *choice[T]) write(extent) { *c.target = c.values[c.at] }

// Bool holds false and true.
func Bool() Universe[bool] { return OneOf(false, true) }

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Range holds the whole numbers from least to most, both included. If most is the smaller, it is empty.
func Range[T integer](least, most T) Universe[T] {
	u := Universe[T]{bounds: Bounds{Is: fmt.Sprintf("from %d to %d", least, most)}}
	if least <= most {
		u.bounds.States = plus(uint64(most)-uint64(least), 1)
	}
	u.open = func(target *T) cursor { return &span[T]{counter{size: u.Size()}, least, target} }
	return u
}

type span[T integer] struct {
	counter
	least  T
	target *T
}

func (s *span[T]) write(extent) { *s.target = s.least + T(s.at) }

// Sequence holds the values that states yields, which must be the same each time. size is the caller's
// formula for their number. If a walk counts another, the proof fails.
func Sequence[T any](is string, size uint64, states iter.Seq[T]) Universe[T] {
	u := Universe[T]{bounds: Bounds{Is: is, States: size}, open: func(target *T) cursor {
		return &sequence[T]{states: states, target: target, stop: func() {}}
	}}
	// Count it on its own too. In a union, a sequence that is too short could otherwise offset one that is
	// too long.
	found := uint64(0)
	for range states {
		if found++; found > size {
			break
		}
	}
	if found != size {
		u.fault = miscounted(fmt.Sprintf("the sequence %q", is), States{size, found})
	}
	return u
}

type sequence[T any] struct {
	states  iter.Seq[T]
	pull    func() (T, bool)
	stop    func()
	current T
	target  *T
}

func (s *sequence[T]) first() bool {
	s.stop()
	s.pull, s.stop = iter.Pull(s.states)
	return s.next()
}

func (s *sequence[T]) next() (more bool) {
	s.current, more = s.pull()
	return more
}

func (s *sequence[T]) write(extent) { *s.target = s.current }

func (s *sequence[T]) tail() cursor { return nil }
func (s *sequence[T]) close()       { s.stop() }
