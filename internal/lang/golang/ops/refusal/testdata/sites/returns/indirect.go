package returns

import "io"

type outcome struct {
	N   int
	Err error
}

func Sent(c io.Closer, n int, errc chan error, out chan outcome) {
	errc <- io.EOF
	if err := c.Close(); err != nil {
		errc <- err // want pass "return }"
		return
	}
	if n == 0 {
		out <- outcome{Err: io.EOF} // want return
	}
	if n == 1 {
		errc <- nil
		errc <- c.Close()
		select {
		case errc <- io.EOF:
		default:
		}
	}
}

func InField(c io.Closer, n int) outcome {
	if err := c.Close(); err != nil {
		return outcome{0, err} // want pass
	}
	if n == 0 {
		return outcome{N: 1, Err: nil}
	}
	return outcome{Err: io.EOF}
}
