package generic

import (
	"fmt"
	"slices"
)

// These run here because the behaviour fixture's go line forbids package slices.

func names() []string {
	fmt.Println("listed")
	return []string{"a", "b"}
}

func Main() {
	fmt.Println(slices.Contains(names(), "b"))                                     // want first
	fmt.Println(slices.IndexFunc(names(), func(s string) bool { return s > "a" })) // want first
	for _, list := range [][]int{nil, {1}, {1, 2}} {                               // want first
		fmt.Println(slices.ContainsFunc(list, func(n int) bool { return n == len(list) })) // want first
	}
}
