package pass

import (
	"errors"
	"fmt"
	"io"

	"example.com/sites/lib"
)

func Checked(table map[int]error, p *error) (int, error) {
	n, err := lib.Load()
	if err != nil {
		return 0, err // want pass "if false { return 0, err }"
	}
	if err := lib.Check(); nil != err {
		return 0, fmt.Errorf("wrapped: %w", err) // want pass
	}
	if err = lib.Check(); (err != nil) && n > 0 {
		return 0, (lib.Wrap(err)) // want pass
	}
	if err := lib.Check(); err != nil {
		return 0, errors.New(err.Error()) // want pass
	}
	if err := lib.Check(); err != nil {
		return 0, lib.ErrBad // want return
	}
	if err := lib.Check(); err == nil {
		return 0, err
	} else {
		if n > 0 {
			return 0, err // want pass
		}
	}
	if err := lib.Check(); !errors.Is(err, io.EOF) {
		return 0, err // want pass
	}
	if err := lib.Strict(); err != nil {
		return 0, err // want pass
	}
	if errs := lib.All(); len(errs) > 0 {
		return 0, errors.Join(errs...) // want pass
	}
	if table[n] != nil {
		return 0, table[n] // want pass
	}
	if *p != nil {
		return 0, *p // want pass
	}
	if err := lib.Check(); err != nil {
		return 0, nil
	}
	return n, err
}

type scanner struct{ err error }

func (s *scanner) Err() error { return s.err }

func (s *scanner) Fields(err error) error {
	if s.err != nil {
		println()
		return err
	}
	if s.Err() != nil {
		return s.Err() // want pass
	}
	if s.err = lib.Check(); s.err != nil {
		return s.err // want pass
	}
	return nil
}

func Inverted() error {
	err := lib.Check()
	if !(err != nil) || false {
		return nil
	}
	if err := lib.Check(); err == nil {
		return nil
	}
	return err // want pass "}; return nil"
}

func Switches(n int) error {
	switch err := lib.Check(); err {
	case nil:
		return err
	case io.EOF:
		return err // want pass
	}
	switch err := lib.Check(); {
	case n == 0:
		return err
	case err == nil:
		return err
	case n == 1:
		return err // want pass
	default:
		println()
	}
	switch err := lib.Check(); {
	default:
		return err // want pass
	case err == nil:
	}
	switch e := lib.Check().(type) {
	case nil:
		return e
	case *lib.Error:
		return e // want pass
	}
	err := lib.Check()
	switch n {
	case 0:
		return err
	}
	return nil
}

func Loops(all []error) error {
	for err := lib.Check(); err != nil; {
		return err // want pass
	}
	for _, err := range all {
		if err == nil {
			continue
		}
		return err // want pass
	}
	err := errors.New("outer")
	for _, err := range all {
		return err
	}
	println(err)
	return nil
}

func Named() (n int, err error) {
	defer func() {
		if failed := lib.Check(); failed != nil {
			err = failed // want pass
		}
		if err != nil {
			err = fmt.Errorf("reworded: %w", err)
		}
	}()
	if n, err = lib.Load(); err != nil {
		return // want pass
	}
	if failed := lib.Check(); failed != nil {
		err = failed // want pass "return }"
		return
	}
	return
}

func Closure() func() error {
	if err := lib.Check(); err != nil {
		return func() error { return err }
	}
	return nil
}

func pair(error) (int, error) { return 0, nil }

func Tuple() (int, error) {
	if err := lib.Check(); err == nil {
		return 0, nil
	} else {
		return pair(err) // want pass "r0, _ := pair(err)"
	}
}
