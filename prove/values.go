package prove

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

const oneOf = "one of "

// OneOf holds the given values.
func OneOf[T any](values ...T) Universe[T] {
	values = slices.Clone(values)
	texts, weights := make([]string, len(values)), make([]int, len(values))
	for i := range values {
		texts[i], weights[i] = describe(&values[i])
	}
	u := Universe[T]{bounds: Bounds{Is: oneOf + strings.Join(texts, ", "), States: uint64(len(values))}}
	if len(values) == 0 {
		u.bounds.Is = "nothing"
	}
	u.open = func(target *T) cursor { return &choice[T]{counter{size: u.Size()}, values, weights, target} }
	return u
}

type choice[T any] struct {
	counter
	values  []T
	weights []int
	target  *T
}

func (c *choice[T]) write(bool) int {
	*c.target = c.values[c.at]
	return c.weights[c.at]
}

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

func (s *span[T]) write(bool) int {
	*s.target = s.least + T(s.at)
	return 0
}

// Sequence holds what states yields, which it must do alike each time. The
// size is the caller's formula, and a walk that finds another is no proof.
func Sequence[T any](is string, size uint64, states iter.Seq[T]) Universe[T] {
	return Universe[T]{bounds: Bounds{Is: is, States: size}, open: func(target *T) cursor {
		return &sequence[T]{states: states, target: target, stop: func() {}}
	}}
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

func (s *sequence[T]) write(bool) int {
	*s.target = s.current
	_, weight := describe(s.target)
	return weight
}

func (s *sequence[T]) tail() cursor { return nil }
func (s *sequence[T]) close()       { s.stop() }
