package report

import (
	"errors"
	"os"

	"golang.org/x/term"
)

// AskPassphrase reads a key's passphrase from the terminal, without echo.
func (t *Terminal) AskPassphrase() ([]byte, error) {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return nil, errors.New("it has a passphrase, and there is no terminal to ask for it")
	}
	t.write("Passphrase for the key: ")
	defer t.write("\n")
	return term.ReadPassword(int(os.Stdin.Fd()))
}
