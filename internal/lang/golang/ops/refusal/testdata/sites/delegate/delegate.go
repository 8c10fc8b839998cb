package delegate

import (
	"io"
	"os"
	"strconv"

	"example.com/sites/lib"
)

type own interface{ Check() error }

type file struct{ *os.File }

func Opaque(n int, o own, f func() error, embeds file, done chan error) error {
	switch n {
	case 0:
		return os.Remove("file") // want delegate `_ = os.Remove("file"); return nil`
	case 1:
		return o.Check() // want delegate
	case 2:
		return (f()) // want delegate
	case 3:
		return embeds.Close() // want delegate
	case 4:
		value := o.Check
		return value() // want delegate
	case 5:
		return own.Check(o) // want delegate
	case 6:
		return <-done // want delegate
	case 7:
		select {
		case err := <-done:
			return err // want delegate
		}
	case 8:
		return func() error {
			return f() // want delegate
		}()
	}
	return lib.Check()
}

func Generic[T own](v T) error { return v.Check() } // want delegate

func Instance(o own) error { return Generic[own](o) }

func Tuple(s string) (int, error) {
	return strconv.Atoi(s) // want delegate "{ r0, _ := strconv.Atoi(s); return r0, nil }"
}

func Tight(s string) (int, error) {
	return(strconv.Atoi(s)) // want delegate
}

func OwnTuple() (int, error) { return lib.Load() }

func Operand(c io.Closer) (float64, error) {
	return 0, c.Close() // want delegate "func(error) error { return nil }(c.Close())"
}

func Variable(s string) (int, error) {
	n, err := strconv.Atoi(s)
	return n * 2, err // want delegate
}

func Branch(c io.Closer) (err error) {
	if c != nil {
		err = c.Close()
	}
	return // want delegate "err = nil; return"
}

func AlreadyChecked(s string) (int, error) {
	n, err := strconv.Atoi(s)
	if err != nil {
		return 0, err // want pass
	}
	return n, err
}

func Shadowed(c io.Closer) error {
	err := lib.Check()
	{
		err := c.Close()
		println(err)
	}
	return err
}

func Initialised(c io.Closer, v any) error {
	switch err := c.Close(); v.(type) {
	case int:
		return err // want delegate
	}
	return nil
}

func Blank(c io.Closer) (_ error) {
	_ = c.Close()
	return
}

func Custom(f func() *lib.Error) (int, *lib.Error) {
	return 0, f() // want delegate "func(*lib.Error) *lib.Error { return nil }(f())"
}

func HiddenType(lib func() *lib.Error) (int, *lib.Error) {
	return 0, lib() // want delegate "if false"
}

func List(f func() []error) []error { return f() } // want delegate

func Unheeded(c io.Closer) error {
	err := c.Close()
	if err != nil {
	}
	return err // want delegate
}
