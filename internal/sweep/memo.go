package sweep

import "sync"

// A memo does each piece of work once, however many goroutines ask for it. Later callers wait for the first one's result.
type memo[V any] struct{ calls sync.Map }

func (m *memo[V]) do(key any, work func() (V, error)) (V, error) {
	call, _ := m.calls.LoadOrStore(key, sync.OnceValues(work))
	return call.(func() (V, error))()
}
