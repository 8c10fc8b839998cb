package deny

import "example.com/sites/lib"

const no = false

func Valid(n int, c chan int) bool {
	if n == 0 {
		return false // want deny "if false { return false }"
	}
	if n == 1 {
		return (no) // want deny
	}
	if n == 2 {
		return true
	}
	if n == 3 {
		return n > 3
	}
	select {
	case <-c:
		return false // want deny
	default:
	}
	_ = func() bool {
		if n == 4 {
			return false
		}
		return true
	}
	return false
}

type verdict bool

func tokenAllowed(n int) (verdict, int) {
	switch n {
	case 0:
		return true, 0
	default:
		return false, n // want deny "}; return true, n"
	}
}

func CanRead(n int) (cached, ok bool, err error) {
	if n == 0 {
		return false, true, nil
	} else if n == 1 {
		return true, false, nil // want deny
	} else if n == 2 {
		return false, false, lib.ErrBad // want return
	} else if n == 3 {
		return // want deny
	}
	return CanRead(0)
}

var isSmall = func(n int) bool {
	if n > 9 {
		return false // want deny
	}
	return true
}

type policy struct{ Allow func(int) bool }

var strict = policy{Allow: func(n int) bool {
	if n > 9 {
		return false // want deny
	}
	return true
}}

func IsCount(n int) int {
	if n < 0 {
		return 0
	}
	return n
}

func Less(n int) bool    { if n > 0 { return false }; return true }
func Next(n int) bool    { if n > 0 { return false }; return true }
func HasNext(n int) bool { if n > 0 { return false }; return true }
func Cancel(n int) bool  { if n > 0 { return false }; return true }
func Issue(n int) bool   { if n > 0 { return false }; return true }
