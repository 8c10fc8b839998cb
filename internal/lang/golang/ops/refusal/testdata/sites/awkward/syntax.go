package awkward

import (
	"errors"
	"fmt"
	"iter"
	"log"
	"os"
)

func Lines(n int, errs []error) (func() string, error) {
	errs = append( // want collect
		errs, // the list
		/* its new
		entry */os.Remove(
			"file",
		),
	)
	if n == 0 {
		return nil, fmt.Errorf( // want return
			"%d", // why
			n,
		)
	}
	if n == 1 {
		/* want abort */ log.Fatalf(`first
second %v %s`, os.Remove("file"), `third
fourth`)
	}
	if n == 2 {
		return nil, nil
	}
	return func() string { // want return `; return func() string { n++; return "a\nb" }, nil`
		n++ // a comment
		return `a
b`
	}, errors.New("last")
}

func Nested(n int) error {
	if n == 0 {
		return fmt.Errorf("%v", func() error { // want return "fmt.Errorf"
			if n == 1 {
				return errors.New("inner") // want return
			}
			return os.Remove("file") // want delegate
		}())
	}
	return nil
}

func Ranges(all iter.Seq2[int, error]) (int, error) {
	for n, err := range all {
		if err != nil {
			return 0, err // want pass
		}
		if n < 0 {
			return 0, errors.New("negative") // want return
		}
	}
	return 0, nil
}

type set[K comparable, V any] map[K]V

type keyError[K any] struct{ key K }

func (keyError[K]) Error() string { return "key" }

func (s set[K, V]) Get(key K) (V, error) {
	if v, ok := s[key]; ok {
		return v, nil
	}
	return *new(V), keyError[K]{key} // want return "return *new(V), nil"
}

func (s set[K, V]) Copy() (set[K, V], keyError[K]) {
	panic("no") // want abort "return nil, keyError[K]{}"
}

func Parameter[E error](e E) E { return e }

var check = func() error { return os.Remove("file") } // want delegate

//line elsewhere.go:1000
func Moved() error { return os.Remove("file") } // want delegate
