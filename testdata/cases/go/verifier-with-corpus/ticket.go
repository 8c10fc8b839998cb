package ticket

import (
	"errors"
	"strings"
)

func Check(text string) error {
	if text == "" {
		return errors.New("empty") // want:caught
	}
	if strings.Contains(text, "expired") {
		return errors.New("too old") // want:caught
	}
	if strings.Contains(text, "guest") {
		return errors.New("no guests") // want:survived
	}
	if !strings.Contains(text, "signed") {
		return errors.New("no signature") // want:caught
	}
	if len(text) > 99 {
		return errors.New("too long") // want:unfired
	}
	return nil
}
