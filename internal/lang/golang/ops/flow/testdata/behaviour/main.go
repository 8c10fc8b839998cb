//go:build go1.21

package behaviour

import (
	"fmt"
	"io"
	"strings"
)

func first[T any](s []T) T {
	return s[0] // want zero
}

func fail() error { return io.EOF }

func relay() error {
	return fail() // want swallow
}

func store(p *int, n int) {
	*p = n // want assign
}

func Main() {
	var out strings.Builder
	n := 1
	store(&n, 2) // want call
	for _, c := range "abc" {
		if c == 'b' {
			continue // want branch
		}
		out.WriteRune(c) // want call
	}
	fmt.Println(first([]string{"x"}), relay(), n, &out) // want call
}
