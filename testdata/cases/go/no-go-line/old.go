package old

import (
	"errors"
	"strconv"
)

func Parse(s string) (int, error) {
	if s == "" {
		return 0, errors.New("empty") // want:survived
	}
	return strconv.Atoi(s) // want:caught
}
