package collect

import (
	"errors"
	"fmt"
	"io"

	"example.com/sites/lib"
	"example.com/sites/multierr"
)

type Report struct {
	Failures, ErrorMessages, Messages, Names []string
	problems                                 map[string]string
	byName                                   map[string]error
	err                                      error
	all                                      []error
}

func (r *Report) Lists(n int, c io.Closer) {
	r.all = append(r.all, lib.ErrBad)           // want collect "if false"
	r.all = append(r.all, c.Close())            // want collect "verdict == nil"
	r.all = append(r.all, lib.All()...)         // want collect "len(verdict) == 0"
	r.all = append(r.all, c.Close(), c.Close()) // want collect "if false"
	r.all = append([]error{lib.ErrBad}, r.all...) // want collect
	r.all = append(r.all, nil...)
	r.all = append(r.all[:0], lib.ErrBad)
	r.all = nil
	r.Failures = append(r.Failures, "bad")           // want collect
	r.ErrorMessages = append(r.ErrorMessages, "bad") // want collect
	r.Messages = append(r.Messages, "hello")
	r.Names = append(r.Names, "name")
	if r.Failures = append(r.Failures, "in a header"); n > 0 {
		verdict := c.Close()
		r.all = append(r.all, verdict) // want collect "verdict_ := (verdict)"
	}
}

func Joined(c io.Closer) (err error) {
	err = errors.Join(err, lib.ErrBad)     // want collect
	err = errors.Join(c.Close(), err)      // want collect "verdict == nil"
	err = multierr.Append(err, lib.ErrBad) // want collect
	return nil
}

func (r *Report) Stores(n int, out *error, c io.Closer) {
	r.err = lib.ErrBad
	if n == 0 {
		r.problems["n"] = "zero"   // want collect
		r.byName["n"] = lib.ErrBad // want collect
		*out = lib.ErrBad          // want collect
		r.Names[0] = "name"
		r.err = nil
		r.err = c.Close()
	}
	if err := c.Close(); err != nil {
		r.err = err // want collect
	}
	if r.err != nil {
		r.err = fmt.Errorf("reworded: %w", r.err)
	}
	if e := lib.Strict(); e != nil {
		e.Cause = lib.ErrBad
	}
}

func (r *Report) StoreAndReturn(n int) error {
	if n == 0 {
		r.err = lib.ErrBad // want collect "return r.err }"
		return r.err
	}
	if n == 1 {
		r.err = lib.ErrBad // want collect
		return io.EOF      // want return
	}
	return nil
}

func Returned(n int, c io.Closer, errs []error) error {
	switch n {
	case 0:
		return errors.Join(c.Close(), lib.Check(), lib.ErrBad) // want collect "(c.Close())" collect "(lib.ErrBad)"
	case 1:
		return errors.Join(lib.Check(), lib.Check()) // want collect "_ = errors.Join"
	}
	return errors.Join(errs...) // want collect
}

func Early(n int, failures []string) []string {
	if n == 0 {
		return append(failures, "zero") // want collect
	}
	if n == 1 {
		return append(failures, failures...)
	}
	return append(failures, "last")
}

func JoinedChecks(n int) error {
	var err error
	if n == 0 {
		err = errors.Join(err, lib.ErrBad) // want collect
	}
	if n == 1 {
		err = errors.Join(err, lib.ErrBad) // want collect
	}
	return err
}

func JoinedToVerdict(n int, c io.Closer) error {
	err := c.Close()
	if n == 0 {
		err = errors.Join(err, lib.ErrBad) // want collect
	}
	return err // want delegate
}
