package prove

import (
	"fmt"
	"math"
	"math/big"
	"slices"
)

// maxElements bounds a list and a subset.
const maxElements = 4096

func lengths(least, most int) string {
	if least == most {
		return fmt.Sprint(least)
	}
	return fmt.Sprintf("%d to %d", least, most)
}

// List holds every list of least to most elements, shortest first. An element may repeat.
func List[T any](least, most int, element Universe[T]) Universe[[]T] {
	if least < 0 || most < least || most > maxElements {
		return broken[[]T]("a list cannot have %s elements: the lengths must rise, from 0 to at most %d", lengths(least, most), maxElements)
	}
	u := Universe[[]T]{bounds: Bounds{Is: "a list of " + lengths(least, most), Parts: []Bounds{element.Named("each").bounds}}, fault: element.flaw()}
	for n, lists := 0, uint64(1); n <= most; n, lists = n+1, times(lists, element.Size()) {
		if n >= least {
			u.bounds.States = plus(u.Size(), lists)
		}
	}
	u.open = func(target *[]T) cursor {
		return &list[T]{element: element, size: u.Size(), least: least, items: make([]T, most), target: target}
	}
	return u
}

type list[T any] struct {
	product
	element Universe[T]
	size    uint64
	least   int
	items   []T
	// opened has a cursor for each item that has been needed so far.
	opened []cursor
	target *[]T
	// ended is set if the element universe is empty, so that no longer list exists.
	ended bool
}

func (l *list[T]) first() bool { return l.start(l.least) }

func (l *list[T]) next() bool {
	return !l.ended && (l.product.next() || len(l.parts) < len(l.items) && l.start(len(l.parts)+1))
}

func (l *list[T]) start(length int) bool {
	for len(l.opened) < length {
		l.opened = append(l.opened, l.element.cursor(&l.items[len(l.opened)]))
	}
	l.parts = l.opened[:length]
	l.ended = !l.product.first()
	return !l.ended
}

func (l *list[T]) write(how extent) {
	l.product.write(how)
	*l.target = sliceFor(l.items[:len(l.parts)], how)
}

func sliceFor[T any](items []T, how extent) []T {
	if how == unshared {
		items = slices.Clone(items)
	}
	return slices.Clip(items)
}

func (l *list[T]) tail() cursor { return l.tailOr(l, l.size) }
func (l *list[T]) close()       { (&product{parts: l.opened}).close() }

// Subset holds every choice of least to most of the items: the smallest first, and each in the items' order.
func Subset[T any](least, most int, items ...T) Universe[[]T] {
	if least < 0 || most < least || len(items) > maxElements {
		return broken[[]T]("a subset cannot have %s of %d items: the sizes must rise from 0, and the items be at most %d", lengths(least, most), len(items), maxElements)
	}
	items = slices.Clone(items)
	u := Universe[[]T]{bounds: Bounds{Is: "a subset of " + lengths(least, most), Parts: []Bounds{OneOf(items...).Named("each").bounds}}}
	most = min(most, len(items))
	for k := least; k <= most && u.Size() <= maxStates; k++ {
		if ways := new(big.Int).Binomial(int64(len(items)), int64(k)); ways.IsUint64() && ways.Uint64() <= maxStates-u.Size() {
			u.bounds.States += ways.Uint64()
		} else {
			u.bounds.States = math.MaxUint64
		}
	}
	u.open = func(target *[]T) cursor {
		return &subset[T]{from: items, least: least, items: make([]T, most), target: target}
	}
	return u
}

type subset[T any] struct {
	from   []T
	least  int
	chosen []int
	items  []T
	target *[]T
}

func (s *subset[T]) first() bool { return s.start(s.least) }

func (s *subset[T]) start(size int) bool {
	if size > len(s.items) {
		return false
	}
	s.chosen = s.chosen[:0]
	for i := range size {
		s.chosen = append(s.chosen, i)
	}
	return true
}

func (s *subset[T]) next() bool {
	for i := len(s.chosen) - 1; i >= 0; i-- {
		if s.chosen[i]+len(s.chosen)-i < len(s.from) {
			for s.chosen[i]++; i+1 < len(s.chosen); i++ {
				s.chosen[i+1] = s.chosen[i] + 1
			}
			return true
		}
	}
	return s.start(len(s.chosen) + 1)
}

func (s *subset[T]) write(how extent) {
	for i, at := range s.chosen {
		s.items[i] = s.from[at]
	}
	*s.target = sliceFor(s.items[:len(s.chosen)], how)
}

func (s *subset[T]) tail() cursor { return nil }
func (s *subset[T]) close()       {}
