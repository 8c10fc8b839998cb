package get

import "errors"

func Get(list []int, i int) (int, error) {
	if i < 0 {
		return 0, errors.New("negative") // want:caught
	}
	if i > 99 {
		return 0, errors.New("far") // want:survived
	}
	if list == nil {
		return 0, nil
	}
	return list[i], nil
}
