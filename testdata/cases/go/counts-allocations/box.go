package box

import "errors"

var ErrNegative, ErrLarge = errors.New("negative"), errors.New("large")

type Box struct{ N int }

func New(n int) (*Box, error) {
	if n < 0 {
		return nil, ErrNegative // want:caught
	}
	if n > 9 {
		return nil, ErrLarge // want:survived
	}
	return &Box{n}, nil
}
