// Package lib is the rest of the module, as the other packages see it.
package lib

import "errors"

var (
	ErrBad = errors.New("bad")
	Last   error
)

type Error struct{ Cause error }

func (e *Error) Error() string { return "lib" }

func NewError() *Error { return &Error{} }

func (e *Error) WithCode(int) *Error { return e }

func Wrap(err error) error { return &Error{err} }

func Check() error { return nil }

func Load() (int, error) { return 0, nil }

func Strict() *Error { return nil }

func All() []error { return nil }

type Token struct{}

func Die(why string) {
	panic(why) // want abort
}
