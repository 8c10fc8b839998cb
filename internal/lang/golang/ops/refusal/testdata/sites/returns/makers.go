package returns

import (
	"errors"
	"fmt"
	"io"
	"os"

	"example.com/sites/lib"
)

func newError(why string) error {
	if why == "" {
		panic("no reason") // want abort
	}
	return errors.New(why)
}

func invalid(n int) error {
	if n < 0 {
		return negative()
	}
	return newError("invalid")
}

func negative() error { return lib.ErrBad }

func missing[T any]() (zero T, err error) { return zero, lib.ErrBad }

type parser struct{ err error }

func (p *parser) first() error {
	if p.err != nil {
		return p.err
	}
	return lib.ErrBad
}

func describe(err error) error {
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("short: %w", err)
	}
	return &lib.Error{Cause: err}
}

func Callers(n int, p *parser) (int, error) {
	bad := func() error { return lib.ErrBad }
	switch n {
	case 0:
		return 0, invalid(n) // want return
	case 1:
		return missing[int]() // want return "if false"
	case 2:
		return 0, bad() // want return
	case 3:
		return 0, p.first() // want return
	case 4:
		return 0, (*parser).first(p) // want return
	case 5:
		return 0, describe(nil) // want return
	case 6:
		return 0, nil
	}
	return missing[int]() // want return "{ r0, _ := missing[int](); return r0, nil }"
}

// No call stands in for these.
func Unsupported() error { return lib.ErrBad } // want return
func unused() error      { return lib.ErrBad } // want return
func asValue() error     { return lib.ErrBad } // want return

var handler = asValue

// These return nothing but errors, or seem to, and yet they do work of their own.
func serve(r io.Reader) error {
	for {
		n, err := r.Read(nil)
		if err != nil {
			return err // want pass
		}
		if n > 9 {
			return lib.ErrBad // want return
		}
	}
}

func readSome(r io.Reader) (int, error) {
	if n, err := r.Read(nil); n > 0 || err != nil {
		return n, err // want pass
	}
	return 0, io.ErrNoProgress // want return
}

func control(err error) error { return os.NewSyscallError("control", err) } // want delegate

func Workers(n int) (int, error) {
	switch n {
	case 0:
		return 0, serve(nil)
	case 1:
		return 0, control(nil)
	}
	return readSome(nil)
}
