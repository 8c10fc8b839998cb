package sites

import (
	"log"
	"strings"
	"unsafe"
)

type truth bool

func each(a, b int, s string, x float64, p *int) []bool {
	return []bool{
		a == b,   // want negate "a != b"
		p != nil, // want negate "p == nil"
		a < b,    // want negate "a >= b" boundary "a <= b"
		a <= b,   // want negate "a > b" boundary "a < b"
		s > "m",  // want negate `s <= "m"` boundary `s >= "m"`
		x >= 1,   // want negate "!(x >= 1)" boundary "x > 1"
		a<=-b,    // want negate "a> -b" boundary "a< -b"
		a < // want negate boundary
			b,
		(a < b) == (x == 1), // want negate "(a < b) != (x == 1)" boundary
	}
}

func named(a, b int) truth { return a < b } // want negate boundary

func shadowed(int64, true int8, string []byte) bool {
	return int64 < true+int8(len(string)) // want negate boundary
}

const small = 1 < 2

func constant(a int) uintptr { return unsafe.Sizeof(a < 1) }

func moot(s []int, u uint, a, b int) bool {
	_ = len(s) > 0 // want negate
	_ = 0 >= u     // want negate
	_ = len(s) > 1 // want negate boundary
	_ = a > 0      // want negate boundary
	if a > b {     // want negate
		b = a
	}
	if a > b { // want negate boundary
		b, u = a, 1
	}
	if a != b { // want negate
		return a < b // want negate
	}
	return small
}

func least(a, b int) int {
	if a < b { // want negate
		return a
	}
	return b
}

func loops(s []int, n int) (sum int) {
	for i := 0; i < n; i++ { // want boundary
		sum += i
	}
	for i := 0; i < n; i++ { // want negate boundary
		sum += s[i]
	}
	return sum
}

const debug = false

type Logger interface{ Infof(string, ...interface{}) }

func incidental(a int, out Logger, b *strings.Builder) {
	log.Println(a > 1)
	out.Infof("%v", a > 1)
	if a > 1 {
		log.Print("many")
	} else if a < 1 {
		println("few")
	}
	if debug {
		b.WriteString(map[bool]string{}[a > 1])
	}
	if a == 1 { // want negate
		log.Fatal(a == 2)
	}
	log.Print(func() bool { return a == 3 }) // want negate
}
