package quine

import (
	_ "embed"
	"errors"
)

//go:embed quine.go
var Source string

func Check(n int) error {
	if n < 0 {
		return errors.New("negative") // want:caught
	}
	if n > 9 {
		return errors.New("large") // want:survived
	}
	return nil
}
