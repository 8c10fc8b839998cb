package clash

import "errors"

func Check(_naysay0 int) error {
	if _naysay0 < 0 {
		return errors.New("negative") // want:caught
	}
	return nil
}

func Small(n int) error {
	if n > 9 {
		return errors.New("large") // want:unfired
	}
	return nil
}
