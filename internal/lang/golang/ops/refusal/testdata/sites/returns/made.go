package returns

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"example.com/sites/lib"
)

type code int

func (code) Error() string { return "code" }

const tooLong code = 1

type plain struct{}

func (plain) Error() string { return "plain" }

type list []error

func (list) Error() string { return "list" }

func Made(n int, v any) error {
	switch n {
	case 0:
		return errors.New("zero") // want return `if false { return errors.New("zero") }`
	case 1:
		return fmt.Errorf("%d", n) // want return
	case 2:
		return (lib.ErrBad) // want return
	case 3:
		return &lib.Error{} // want return
	case 4:
		return plain{} // want return
	case 5:
		return code(n) // want return
	case 6:
		return tooLong // want return
	case 7:
		return syscall.EINVAL // want return
	case 8:
		return error(lib.ErrBad) // want return
	case 9:
		return lib.Strict() // want return
	case 10:
		return lib.Wrap(nil) // want return
	case 11:
		return any(lib.ErrBad).(error) // want return
	case 12:
		return v.(error)
	case 13:
		return error(nil)
	case 14:
		return fs.SkipDir
	case 15:
		return lib.Check()
	}
	return nil
}

func Custom(n int) *lib.Error {
	switch n {
	case 0:
		return new(lib.Error) // want return
	case 1:
		return lib.NewError().WithCode(3) // want return
	case 2:
		return lib.Strict().WithCode(3)
	}
	return lib.Strict()
}

func Lists(n int, all list) list {
	switch n {
	case 0:
		return list{lib.ErrBad} // want return
	case 1:
		return append(all, lib.ErrBad) // want return
	case 2:
		return append(all, all...)
	case 3:
		return make(list, 0)
	}
	return list{}
}

var (
	errLate, errLater error
	errMaybe          error
	errSetUp          error
	_, errOpen        = os.Open("file")
)

func init() {
	errLate, errLater = errors.New("late"), newError("later")
	errSetUp = lib.Check()
	if len(os.Args) > 1 {
		errMaybe = errors.New("maybe")
	}
}

func Globals(n int) error {
	switch n {
	case 0:
		return errLate // want return
	case 1:
		return errLater // want return
	case 2:
		return later() // want return
	case 3:
		return errMaybe
	case 4:
		return errSetUp
	case 5:
		return errOpen
	}
	return lib.Last
}

func later() error { return errLater }

func (plain) Unwrap() error { return lib.ErrBad }

func Assigned(n int) (err error) {
	if n == 0 {
		err = lib.ErrBad // want return "return }"
		n++
		println(n)
		return
	}
	if n == 1 {
		n, err = 0, lib.ErrBad // want return
	}
	if err != nil {
		err = errors.New("reworded")
	}
	return
}

func Local(n int) error {
	var err, unreturned error
	if n == 0 {
		err = lib.ErrBad // want return
	}
	if n == 1 {
		unreturned = lib.ErrBad
		lib.Last = lib.ErrBad // want collect
		errMaybe = lib.ErrBad
	}
	println(unreturned)
	return err
}

func ReturnedLater(n int) error {
	var err error
	if n == 0 {
		err = lib.ErrBad
		why := "zero"
		println(why)
		return err // want return
	}
	if n == 1 {
		var mine = lib.ErrBad
		return mine // want return
	}
	if mine := errors.New("mine"); n == 2 {
		return mine // want return
	}
	mine := errors.New("until proved otherwise")
	if n == 3 {
		mine = nil
	}
	return mine
}
