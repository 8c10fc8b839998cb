package verdicts

import (
	"errors"
	"fmt"
)

var errBad = errors.New("bad")

type checker struct {
	failures []string
	exit     func(int)
}

func (c *checker) fail(why string) bool {
	c.failures = append(c.failures, why)
	return false
}

func (c *checker) valid(n int) bool {
	if n == 0 {
		return c.fail("returned") // want call
	}
	if n == 1 {
		c.fail("called") // want call "return false }"
		return false
	}
	ok := true
	if n == 2 {
		c.fail("before") // want call "ok = false }"
		ok = false
	}
	if n == 3 {
		ok = false // want call `c.fail("after") }`
		c.fail("after")
	}
	if n == 4 {
		ok = false // want deny
	}
	if n < 5 {
		return ok && n >= 0
	} else {
		c.failures = append(c.failures, "added") // want collect "return false }; return true"
		return false
	}
}

func isSmall(n int) (ok bool) {
	if n == 0 {
		return // want deny
	}
	if n < 3 {
		return true
	} else {
		return // want deny "}; ok = true; return"
	}
}

func isLarge(n int) (ok bool) {
	ok = true
	if n == 0 {
		ok = false // want deny "return }"
		return
	}
	return
}

type result struct{ err error }

func wrapped(n int) *result {
	if n == 0 {
		return &result{err: errBad} // want return "if false"
	}
	if n != 1 {
		return &result{}
	} else {
		return &result{errBad} // want return "return nil }(errBad)"
	}
}

func send(n int, errc chan<- error) {
	if n == 0 {
		errc <- errBad // want return "return }"
		return
	}
	errc <- nil
}

func Main() {
	for n := 0; n < 6; n++ {
		c, errc := &checker{exit: func(status int) { fmt.Println("exit", status) }}, make(chan error, 2)
		send(n, errc)
		c.exit(n) // want abort
		ok := c.valid(n)
		fmt.Println(ok, c.failures, isSmall(n), isLarge(n), wrapped(n).err, <-errc)
	}
}
