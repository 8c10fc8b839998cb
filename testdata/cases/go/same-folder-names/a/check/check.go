package check

import "errors"

func Even(n int) error {
	if n%2 != 0 {
		return errors.New("odd") // want:caught
	}
	return nil
}
