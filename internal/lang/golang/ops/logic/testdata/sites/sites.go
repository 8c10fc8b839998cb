package sites

import (
	"errors"
	"log"
	"strings"
)

func work() {}

func conditions(a, b bool, n int) {
	if a { // want true "a || true" false "a && false"
		work()
	} else if n > 1 { // want true "(n > 1) || true" false "(n > 1) && false"
		work()
	}
	for b { // want false
		work()
	}
	for {
		switch {
		case a, b: // want true "a ||" true "b ||" false "a &&" false "b &&"
		default:
		}
		switch a {
		case b:
		}
	}
}

func operands(a, b, c bool, s string) []bool {
	once := len(s) > 1
	return []bool{
		a && b,                         // want drop "a" drop "b" swap "a || b"
		a && b && c,                    // want drop drop drop "a && b" swap "(a || b)" swap "a && b || c"
		a || b || c,                    // want drop drop drop swap "a && b" swap "(a || b) && c"
		once && a,                      // want drop "(true || once) && a" drop swap
		a || strings.HasPrefix(s, "x"), // want drop "a || (false && strings" drop swap
		a && // want drop "(true || a)" drop "(true || b)" swap
			b,
	}
}

func nots(a, b bool, n int) []bool {
	return []bool{
		!a,        // want not "a"
		!!a,       // want not "!a"
		!(a || b), // want not "(a || b)" drop drop swap
		!(n == 1),
		!a == b,
	}
}

func shadowed(true, false bool) {
	if true { // want true "true || 0 == 0" false "true && 0 != 0"
		work()
	}
}

func refusals(a, b bool) error {
	if a { // want true
		log.Print("no")
		return errors.New("no")
	}
	if b { // want true false
		work()
		return errors.New("no")
	}
	return nil
}

const debug = false

func incidental(a, b bool) {
	if a && !b {
		log.Print(a || b)
	}
	if debug {
		work()
	}
	_ = debug && a
}
