package clean

import (
	"errors"
	"os"
	"strings"
)

func Remove(name string) error {
	if strings.HasPrefix(name, "testdata/") {
		return errors.New("protected") // want:caught
	}
	if name == "" {
		return errors.New("no name") // want:survived
	}
	return os.Remove(name) // want:unfired
}
