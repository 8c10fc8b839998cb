package detector

import (
	"bytes"
	"slices"
)

// A search looks for a fixture's expected reasons in a stream, in bounded memory. A match inside the
// fixture's printed name does not count: printing "expired.json" does not give the reason "expired".
type search struct {
	reasons, namees [][]byte
	found           []bool
	// reach is the length of the longest reason or name, and so how many bytes on either side of a match's
	// start are needed to judge it.
	reach int
	// window holds the latest bytes of the stream. Matches that start before window[from] have been
	// judged.
	window []byte
	from   int
}

func newSearch(reasons, namees []string) search {
	s := search{found: make([]bool, len(reasons))}
	for _, reason := range reasons {
		s.reasons = append(s.reasons, []byte(reason))
		s.reach = max(s.reach, len(reason))
	}
	for _, name := range namees {
		s.namees = append(s.namees, []byte(name))
		s.reach = max(s.reach, len(name))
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

// judge records the matches that start before window[limit].
func (s *search) judge(limit int) {
	for i, reason := range s.reasons {
		for at := s.from; at < limit && !s.found[i]; at++ {
			skip := bytes.Index(s.window[at:], reason)
			if at += skip; skip < 0 || at >= limit {
				break
			}
			s.found[i] = !s.nameed(at, at+len(reason))
		}
	}
}

func (s *search) nameed(start, end int) bool {
	return slices.ContainsFunc(s.namees, func(name []byte) bool {
		// Only a name longer than the match can contain it. One that equals the reason is taken for the
		// reason.
		return len(name) > end-start &&
			bytes.Contains(s.window[max(0, end-len(name)):min(len(s.window), start+len(name))], name)
	})
}
