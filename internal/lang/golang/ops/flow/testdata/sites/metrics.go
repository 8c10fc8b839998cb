package sites

import (
	"sync/atomic"
)

type tally struct {
	hits   atomic.Int64
	misses int64
	byPath map[string]int
}

func (*tally) Flush() error { return nil }

type server struct {
	metrics, quota *tally
}

func measured(s *server, stats *tally, n int64) {
	s.metrics.hits.Add(n + 1)
	s.metrics.misses++
	s.metrics.misses += n * 2
	stats.byPath["/"]++
	atomic.AddInt64(&stats.misses, n-1)
	defer stats.hits.Add(-1)

	s.quota.misses++          // want assign
	s.quota.hits.Add(1)       // want call
	s.metrics = stats         // want assign
	s.metrics.Flush()         // want call
	n = s.metrics.hits.Add(1) // want assign
}
