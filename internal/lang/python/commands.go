package python

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/naysay/naysay/internal/files/fspath"
)

// maxCommandSize is far above the size of a script that an installer writes. A larger file is not read.
const maxCommandSize = 64 << 10

// copyCommands copies the commands of the user's environment, such as pytest, changing each to start the
// private interpreter.
func (p *part) copyCommands(bin string) (err error) {
	entries, _ := os.ReadDir(p.python.Scripts)
	theirs := []byte(filepath.Dir(p.python.Executable) + "/python")
	for _, entry := range entries {
		from, to := filepath.Join(p.python.Scripts, entry.Name()), filepath.Join(bin, entry.Name())
		var content []byte
		if info, err := os.Stat(from); err == nil && info.Mode().IsRegular() && info.Size() < maxCommandSize {
			content, _ = os.ReadFile(from)
		}
		first, rest, _ := bytes.Cut(content, []byte("\n"))
		// If the interpreter's path does not fit a #! line, pip writes a three-line shell header instead.
		if second, after, _ := bytes.Cut(rest, []byte("\n")); bytes.HasPrefix(second, []byte(quotes+"exec'")) {
			first = append([]byte("#!"), second...)
			_, rest, _ = bytes.Cut(after, []byte("\n"))
		}
		switch {
		case fspath.Exists(to):
		case bytes.HasPrefix(first, []byte("#!")) && bytes.Contains(first, theirs):
			start := fmt.Sprintf("#!/bin/sh\n%sexec' \"%s\" \"$0\" \"$@\"\n' %[1]s\n", quotes, filepath.Join(bin, "python"))
			err = errors.Join(err, p.Scratch.WriteFile(to, append([]byte(start), rest...), 0o755))
		case p.python.Virtual:
			err = errors.Join(err, p.Scratch.Symlink(from, to))
		}
	}
	return err
}

// quotes opens a string in Python, and is harmless in a shell, so one file can be valid in both.
const quotes = "'" + "''"
