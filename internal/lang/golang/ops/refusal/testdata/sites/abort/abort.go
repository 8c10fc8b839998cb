package abort

import (
	"errors"
	"io"
	"log"
	"os"
	"syscall"

	"example.com/sites/lib"
	own "example.com/sites/log"
)

type game interface{ Fatal() }

func Ways(n int, std *log.Logger, logger own.Logger, g game, c io.Closer) int {
	switch n {
	case 0:
		panic("zero") // want abort `if false { panic("zero") }`
	case 1:
		(panic(c.Close())) // want abort "if false"
	case 2:
		os.Exit(1)      // want abort
	case 3:
		syscall.Exit(2) // want abort
	case 4:
		os.Exit(0)
	case 5:
		os.Exit(Ways(0, std, logger, g, c)) // want abort "verdict == 0"
	case 6:
		log.Fatalf("%d", n) // want abort
	case 7:
		std.Panicln(n) // want abort
	case 8:
		logger.Info("fine")
		logger.Fatalw("bad") // want abort
	case 9:
		g.Fatal()
	case 10:
		log.Fatal(c.Close()) // want abort "if verdict := (c.Close()); false"
	case 11:
		log.Fatal(errors.New("made")) // want abort "if false"
	case 12:
		log.Fatal(lib.Load()) // want abort "if false"
	case 13:
		log.Fatal("bad") // want abort "return -1 }"
		return -1
	case 14:
		os.Exit(1) // want abort `panic("unreachable") }`
		panic("unreachable")
	case 15:
		log.Fatal("bad") // want abort
		n++
	case 16:
		defer os.Exit(1)
		if panic("in a header"); n > 0 {
			panic := func(string) {}
			panic("no builtin")
		}
	}
	return 0
}

type (
	name  string
	point struct{ x int }
)

func Zeros[T any]() (a, b bool, _ float64, _ name, _ *int, _ point, _ [2]int, _ T, _ lib.Token, _ error) {
	panic("no") // want abort `return false, false, 0, "", nil, point{}, [2]int{}, [1]T{}[0], lib.Token{}, nil`
}

func Hidden(point int) (point) {
	panic(point) // want abort "recover()"
}

func Parenthesised() (_ (point)) {
	panic("no") // want abort "return point{}"
}

func Loop() int {
	for {
		panic("no") // want abort
	}
}
