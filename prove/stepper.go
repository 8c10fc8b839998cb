package prove

import "cmp"

// A stepper drives a cursor. As an optimisation, most steps move only the cursor's tail, its
// fastest-changing part.
type stepper struct {
	root, tail cursor
	// moved is set if more than the tail has changed since the last write.
	moved bool
}

func (s *stepper) first() bool { return s.root.first() && s.findTail() }

func (s *stepper) next() bool { return s.tail.next() || s.root.next() && s.findTail() }

func (s *stepper) findTail() bool {
	s.tail, s.moved = cmp.Or(s.root.tail(), s.root), true
	return true
}

func (s *stepper) write(how extent) {
	if how == changes && !s.moved {
		s.tail.write(changes)
		return
	}
	s.root.write(how)
	s.moved = false
}
