package returns

import "example.com/sites/lib"

func Chain(n int) (int, error) {
	if n == 0 {
		return 1, lib.ErrBad // want return "}; return 1, nil"
	} else if n == 1 {
		return 0, nil
	} else {
		return n + 1, lib.ErrBad // want return "}; return n + 1, nil"
	}
}

func Switch(n int) error {
	switch n {
	case 0:
		if n > 0 {
			return lib.ErrBad // want return
		}
		fallthrough
	case 1:
		return nil
	case 2:
		{
			return lib.ErrBad;; // want return "}; return nil"
		}
	default:
		return lib.ErrBad // want return "}; return nil"
	}
}

func TypeSwitch(v any) error {
	switch v := v.(type) {
	case int:
		return code(v) // want return "}; return nil"
	default:
		return nil
	}
}

func Select(a, b chan int) error {
	select {
	case <-a:
		return lib.ErrBad // want return "}; return nil"
	case <-b:
		return nil
	}
}

func Labels(n int) error {
outer:
	for {
		switch {
		case n == 0:
			goto bad
		case n == 1:
			continue outer
		case n == 2:
			return nil
		}
		return lib.ErrBad // want return
	}
bad:
	return lib.ErrBad // want return "}; return nil"
}

func Bare(n int) (_ int, err error) {
	if n == 0 {
		return
	}
	err = lib.ErrBad // want return "}; err = nil; return"
	return
}

func NotLast(n int) (error, int) {
	if n == 0 {
		return nil, 0
	}
	return lib.ErrBad, n // want return "}; return nil, n"
}
