package server

import "errors"

func CheckPort(n int) error {
	if n < 1 {
		return errors.New("too low") // want:caught
	}
	if n > 65535 {
		return errors.New("too high") // want:unfired
	}
	return nil
}
