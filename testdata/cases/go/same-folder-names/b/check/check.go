package check

import "errors"

func Odd(n int) error {
	if n%2 == 0 {
		return errors.New("even") // want:survived
	}
	return nil
}
