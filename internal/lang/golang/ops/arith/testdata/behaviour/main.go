//go:build go1.21

package behaviour

import "fmt"

func sum[T ~int | ~uint8 | ~float64](a, b T) T {
	a++          // want increment
	a *= b       // want assign
	return a + b // want math
}

type signed interface{ ~int8 | ~int64 }

func half[T signed](a T) T {
	return a / 2 // want math
}

func shift(a uint8, by int) uint8 {
	defer func() { fmt.Print(recover()) }()
	return a << by // want bits
}

var count int

func next() int {
	count++ // want increment
	return count
}

func Main() {
	fmt.Println(sum(2, 3), sum(0.5, 2), sum[uint8](200, 100), half[int8](-128), shift(129, 1), shift(1, -1))
	fmt.Println([]int{count + 10, next()}) // want math
}
