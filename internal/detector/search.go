package detector

import (
	"bytes"
	"slices"
)

// A search looks for a fixture's reasons in a stream, in bounded memory. An
// occurrence does not count if it lies within an echo of the fixture's name.
type search struct {
	reasons, echoes [][]byte
	found           []bool
	// reach is how far to either side of its start an occurrence depends on.
	reach int
	// window is the end of the stream. What starts before from has been judged.
	window []byte
	from   int
}

func newSearch(reasons, echoes []string) search {
	s := search{found: make([]bool, len(reasons))}
	for _, reason := range reasons {
		s.reasons = append(s.reasons, []byte(reason))
		s.reach = max(s.reach, len(reason))
	}
	for _, echo := range echoes {
		s.echoes = append(s.echoes, []byte(echo))
		s.reach = max(s.reach, len(echo))
	}
	return s
}

func (s *search) write(p []byte) {
	if !slices.Contains(s.found, false) {
		return
	}
	s.window = append(s.window, p...)
	if len(s.window) > 3*s.reach {
		s.judge(len(s.window) - s.reach)
		s.window = append(s.window[:0], s.window[len(s.window)-2*s.reach:]...)
		s.from = s.reach
	}
}

func (s *search) close() { s.judge(len(s.window)) }

// judge looks at the occurrences that start before limit.
func (s *search) judge(limit int) {
	for i, reason := range s.reasons {
		for at := s.from; at < limit && !s.found[i]; at++ {
			skip := bytes.Index(s.window[at:], reason)
			if at += skip; skip < 0 || at >= limit {
				break
			}
			s.found[i] = !s.echoed(at, at+len(reason))
		}
	}
}

func (s *search) echoed(start, end int) bool {
	return slices.ContainsFunc(s.echoes, func(echo []byte) bool {
		// An echo that is all reason cannot be told from it.
		return len(echo) > end-start &&
			bytes.Contains(s.window[max(0, end-len(echo)):min(len(s.window), start+len(echo))], echo)
	})
}
