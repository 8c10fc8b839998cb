package sweep

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"
)

// forAll calls work for all items at once. The first error cancels the other calls, and is returned.
func forAll[T any](ctx context.Context, items []T, work func(context.Context, T) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, item := range items {
		group.Go(func() error { return work(ctx, item) })
	}
	return group.Wait()
}

// A memo does each piece of work once, however many goroutines ask for it. Later callers wait for the first one's result.
type memo[V any] struct{ calls sync.Map }

func (m *memo[V]) do(key any, work func() (V, error)) (V, error) {
	call, _ := m.calls.LoadOrStore(key, sync.OnceValues(work))
	return call.(func() (V, error))()
}
