package call

import (
	"fmt"
	"io"
	"os"

	"example.com/sites/lib"
)

type verifier struct {
	failures []string
	errs     []error
	err      error
	done     bool
	position int
}

func (v *verifier) fail(why string) { v.failures = append(v.failures, why) }

func (v *verifier) failf(format string, args ...any) {
	v.position = v.where()
	v.fail(fmt.Sprintf(format, args...))
}

func (v *verifier) where() int { return 0 }

func (v *verifier) addError(err error) { v.errs = append(v.errs, err) }

func (v *verifier) setError(err error) {
	if v.err == nil {
		v.err = err
	}
}

func (v *verifier) require(ok bool, why string) {
	if !ok {
		v.fail(why)
	}
}

func (v *verifier) forbid(bad bool) {
	if !bad {
		return
	}
	v.done = true
	v.fail("forbidden")
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func stop(why string) {
	text := "stop: " + string(why)
	fmt.Fprintln(os.Stderr, text)
	os.Exit(1)
	return
}

func (v *verifier) Verify(n int, c io.Closer) int {
	local := func() { v.fail("local") }
	v.fail("one")               // want call `if false { v.fail("one") }`
	v.failf("%d", n)            // want call
	v.addError(lib.ErrBad)      // want call
	v.setError(lib.ErrBad)      // want call
	(*verifier).fail(v, "expr") // want call
	local()                     // want call
	v.require(n > 0, "small")   // want call "(n > 0) || true"
	v.forbid(n > 9)             // want call "(n > 9) && false"
	must(c.Close())             // want call "return nil }(c.Close())"
	must(nil)                   // want call
	lib.Die("elsewhere")        // want call
	if n == 0 {
		stop("zero") // want call "return 0 }"
		return 0
	}
	return 1
}

// Some use of these is no site, so each keeps its own.
func deferred() { panic("deferred") } // want abort

func mustLoad(_ int, err error) {
	if err != nil {
		panic(err) // want abort
	}
}

func (v *verifier) insist(ok bool) {
	if !ok {
		v.fail("insist") // want call
	}
}

func Uncovered(v *verifier) int {
	defer deferred()
	mustLoad(lib.Load())
	(*verifier).insist(v, true)
	v.work()
	v.twoChecks(true, 0)
	v.keep(nil)
	v.leavesEarly(0)
	v.spawns()
	v.moves(0)
	v.eitherWay(true)
	wantsError(nil)
	return 0
}

// These do more than refuse.
func (v *verifier) work() {
	v.where()
	v.fail("work") // want call
}

func (v *verifier) twoChecks(ok bool, n int) {
	if !ok {
		v.fail("one") // want call
	}
	if n > 0 {
		v.fail("two") // want call
	}
}

func (v *verifier) keep(err error) {
	v.errs = append(v.errs, err) // want collect
}

func (v *verifier) leavesEarly(n int) {
	if n > 0 {
		return
	}
	v.fail("early") // want call
}

func (v *verifier) spawns() {
	go println()
	v.fail("spawns") // want call
}

func (v *verifier) moves(n int) {
	v.position = n
	v.fail("moves") // want call
}

func wantsError(err error) {
	if err == nil {
		panic("no error") // want abort
	}
}

func errorUnless(ok bool, err error) error {
	if ok {
		return nil
	}
	return err
}

func Offered(n int) error {
	if n == 0 {
		return errorUnless(n > 0, nil)
	}
	return errorUnless(n > 1, lib.ErrBad) // want call "_ = errorUnless"
}

func (v *verifier) eitherWay(ok bool) {
	if ok {
		v.done = true
		return
	}
	v.fail("either") // want call
}
