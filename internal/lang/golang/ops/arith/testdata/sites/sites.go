package sites

import (
	"expvar"
	"log"
	"strings"

	"example.com/fixture/internal/unit"
)

func each(a, b, c int, p *int, u uint) []int {
	return []int{
		a + b,     // want math "a - b"
		a - b,     // want math "a + b"
		a * b,     // want math "a / b"
		a / b,     // want math "a * b"
		a % b,     // want math "a / b"
		a**p,      // want math "a/ *p"
		a+-b,      // want math "a- -b"
		a ^ b,     // want bits "a & b"
		a &^ b,    // want bits "a & b"
		1 << u,    // want bits "1 >> u"
		a >> 2,    // want bits "a << 2"
		a & b * c, // want bits "(a | b)" math
		a + b | c, // want bits "(a + b) & c" math
		a - b&c,   // want bits "(b|c)" math
	}
}

func statements(a, b int, m map[int]float64, z complex128) {
	a += b     // want assign "a -= b"
	a <<= 1    // want assign "a >>= 1"
	a &^= b    // want assign "a &= b"
	m[a] *= 2  // want assign "m[a] /= 2"
	m[a+1] -= 2 // want assign "+= 2" math
	a++        // want increment "a--"
	m[b]--     // want increment "m[b]++"
	z++        // want increment
	if a -= 2; a > 0 { // want assign
		a = b
	}
}

func unnamed(int64, int8 int16) {
	_ = int64 + int8     // want math
	_ = unit.Wait * 2    // want math
	unit.Hidden += 2     // want assign
	unit.Hidden++        // want increment
	unit := unit.Size(1)
	_ = unit | 2 // want bits
}

func loops(s []int, n int) {
	for i := 0; i < n; i++ {
	}
	for i := n; i > 0; i -= 2 {
	}
	for i := 0; i < n; i++ { // want increment
		s[i] = 0
	}
	for i := 1; i < n; i *= 2 { // want assign
	}
}

const size = 1 << 4

func leftOut(a int, s string, b *strings.Builder, hits *expvar.Int) {
	_ = []int{a + 0, a * 1, a / -1, a * 0, a << 0, size + 1}
	a *= 1
	s += s + "x"
	_ = make([]int, a+1, a*2) // want math "a-1"
	_ = make(map[int]int, a*2)
	b.Grow(a + 1)
	hits.Add(int64(a + 1))
	log.Print(a + 1)
}
