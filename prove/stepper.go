package prove

import "cmp"

// A stepper moves a cursor, and for most steps goes straight to its tail.
type stepper struct {
	whole, tail cursor
	// moved is set if more than the tail has changed since the last write. rest is the weight of all but the tail.
	moved bool
	rest  int
}

func (s *stepper) first() bool { return s.whole.first() && s.findTail() }

func (s *stepper) next() bool { return s.tail.next() || s.whole.next() && s.findTail() }

func (s *stepper) findTail() bool {
	s.tail, s.moved = cmp.Or(s.whole.tail(), s.whole), true
	return true
}

func (s *stepper) write(all bool) (weight int) {
	if !all && !s.moved {
		return s.rest + s.tail.write(false)
	}
	weight = s.whole.write(all)
	s.rest, s.moved = weight-s.tail.write(false), false
	return weight
}
