//go:build go1.21

package behaviour

import (
	"fmt"
	"math"
)

func less[T ~int | ~float64 | ~string](s []T) bool {
	return s[0] < s[1] // want negate "!(s[0] < s[1])" boundary
}

func more[T ~int8 | ~int](a, b T) bool {
	return a > b // want negate "a <= b" boundary
}

var count int

func next() int { count++; return count }

func Main() {
	fmt.Println(less([]int{1, 1}), less([]string{"a", "b"}), less([]float64{math.NaN(), 1}), more(1, 1))
	tenth := float32(0.1)
	fmt.Println(tenth <= 0.1)                 // want negate boundary
	fmt.Print([]bool{count < 1, next() == 1}) // want negate negate boundary
}
