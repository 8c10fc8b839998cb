package a

import "errors"

func Check(ok bool) error {
	if !ok {
		return errors.New("no")
	}
	return nil
}
