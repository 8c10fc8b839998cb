// Package named has the helpers that only the config can name.
package named

import "os"

type (
	Report     struct{}
	Box[T any] struct{}
)

func (*Report) Flag()  {}
func (*Report) Other() {}
func (Box[T]) Spoil()  {}

func note(n int) {
	if n > 0 {
		panic("covered by the calls")
	}
}

func no() bool            { return false }
func denied() (int, bool) { return 0, false }
func rest() string        { return "" }

func Calls(r *Report, b Box[int]) bool {
	note(1)          // want call
	r.Flag()         // want call
	b.Spoil()        // want call
	os.Unsetenv("X") // want call
	r.Other()
	if r == nil {
		return no() // want call
	}
	return no() // want call "}; return true"
}

func Tuple() (int, bool) {
	return denied() // want call "}; return 0, false"
}
