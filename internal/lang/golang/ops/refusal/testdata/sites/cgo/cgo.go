package cgo

// static int check(int n) { return n; }
import "C"

import "fmt"

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func Check(n C.int) (C.int, error) {
	if status := C.check(n); status != 0 {
		return 0, fmt.Errorf("status %d", status) // want return
	}
	_, err := C.check(1)
	must(err)     // want call
	return n, err // want delegate
}

func Todo() C.int {
	panic("no") // want abort
}

func Inside() C.int {
	return C.check(func() C.int {
		panic("no") // want abort "; return"
	}())
}
