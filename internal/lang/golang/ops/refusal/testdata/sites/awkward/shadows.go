package awkward

import (
	. "errors"
	"io"
	logger "log"

	. "example.com/sites/lib"
)

func IsShadowed(true, false int, c io.Closer) bool {
	require(true > false) // want call "|| 0 == 0"
	forbid(true > false)  // want call "&& 0 != 0"
	if c == nil {
		logger.Fatal(c.Close()) // want abort "; 0 != 0 {"
	}
	if true == false {
		return 1 == 1
	} else {
		return 1 == 0 // want deny "if 0 != 0 {" "return 0 == 0"
	}
}

func require(ok bool) {
	if !ok {
		panic("required")
	}
}

func forbid(bad bool) {
	if bad {
		panic("forbidden")
	}
}

func NoNil(nil int, c io.Closer, errs []error) (n int, err error) {
	errs = append(errs, c.Close()) // want collect "if false"
	switch nil {
	case 0:
		return 0, c.Close() // want delegate "(_ error) { return }"
	case 1:
		return io.WriteString(io.Discard, "") // want delegate
	case 2:
		err = c.Close()
		return // want delegate
	}
	return nil, New("dot") // want return "return nil, [1]error{}[0]"
}

func NoLen(len int, errs []error) int {
	errs = append(errs, All()...) // want collect "verdict == nil"
	return len
}

func NoError(error string, c io.Closer) (string, error) {
	if error == "" {
		return error, ErrBad // want return
	}
	return error, c.Close() // want delegate "interface{ Error() string }"
}

func NoToken(Token int) Token {
	panic(Token) // want abort "recover()"
}

func OwnNames(r0 string, err io.Writer) (int, error) {
	return io.WriteString(err, r0) // want delegate
}
