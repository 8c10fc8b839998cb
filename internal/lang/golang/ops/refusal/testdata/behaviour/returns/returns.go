package returns

import (
	"errors"
	"fmt"
)

var errBad = errors.New("bad")

type custom struct{}

func (c *custom) Error() string { return fmt.Sprint("custom, nil: ", c == nil) }

func say(n int) int {
	fmt.Println("evaluated", n)
	return n
}

// These are variables, so that their verdicts are opaque.
var (
	verdicts = []error{nil, errBad, (*custom)(nil)}
	single   func(int) error
	pair     func(int) (int, error)
	typed    func(int) *custom
	typedTwo func(int) (int, *custom)
)

func init() {
	pointers := []*custom{nil, {}, nil}
	single = func(n int) error { return verdicts[say(n)] }
	pair = func(n int) (int, error) { return n + 10, verdicts[say(n)] }
	typed = func(n int) *custom { return pointers[say(n)] }
	typedTwo = func(n int) (int, *custom) { return n + 10, pointers[say(n)] }
}

func guarded(n int) (int, error) {
	if n == 1 {
		return say(7), errBad // want return
	}
	if err := single(n); err != nil {
		return say(8), err // want pass
	}
	return say(9), nil
}

func tail(n int) (int, error) {
	if n == 0 {
		return 0, nil
	}
	return say(n), errBad // want return
}

func deferred(n int) (size int, err error) {
	defer func() { fmt.Println("deferred", size, err == nil); size++ }()
	switch n {
	case 0:
		size, err = 5, errBad // want return
		return
	case 1:
		size, err = pair(n)
		return // want delegate
	}
	return pair(n) // want delegate
}

func whole(n int) error { return single(n) } // want delegate

func order(n int) (int, error, int) {
	return say(7), single(n), say(9) // want delegate
}

func concrete(n int) (int, *custom) { return say(7), typed(n) } // want delegate

// A nil pointer in an interface is an error too.
func TypedNil(n int) (int, error) { return typedTwo(n) } // want return

func isSmall(n int) bool {
	if n < 2 {
		return true
	} else {
		return false // want deny
	}
}

func zeros(n int) (size int, name string) {
	size = 5
	if n == 0 {
		return
	}
	panic(say(n)) // want abort
}

func show(values ...interface{}) { fmt.Printf("%T %v\n", values[len(values)-1], values) }

func Main() {
	for n := range verdicts {
		show(guarded(n))
		show(tail(n))
		show(deferred(n))
		show(whole(n))
		show(order(n))
		show(concrete(n))
		show(TypedNil(n))
		show(isSmall(n))
		func() {
			defer func() { show(recover()) }()
			show(zeros(n))
		}()
	}
}
