package detector

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
)

// maxShebang is the longest #! line that any kernel reads.
const maxShebang = 512

// checkShebang diagnoses a broken #! line. The system's own report is misleading: "no such file" about the
// script itself, or exit status 127 from env.
func (l lookup) checkShebang(file string) *StartError {
	line := firstLine(file)
	if strings.HasPrefix(line, textfile.BOM+"#!") {
		return &StartError{Why: "a byte order mark hides its #! line", Hint: "save it as UTF-8 without one"}
	}
	rest, ok := strings.CutPrefix(line, "#!")
	words := strings.Fields(rest)
	if !ok || len(words) == 0 {
		return nil
	}
	viaEnv := filepath.Base(words[0]) == "env" && len(words) > 1
	// env -S treats a carriage return as a space, so it does no harm there.
	if strings.HasSuffix(line, "\r") && !(viaEnv && strings.HasPrefix(words[1], "-S")) {
		return &StartError{Why: "its #! line ends in a carriage return", Hint: "save it with LF line ends, not CRLF"}
	}
	if checkProgram(l.absolute(words[0])) != nil {
		return noInterpreter(words[0])
	}
	if viaEnv && !strings.HasPrefix(words[1], "-") && !strings.Contains(words[1], "=") {
		if _, failure := l.find(words[1]); failure != nil {
			return noInterpreter(words[1])
		}
	}
	return nil
}

func noInterpreter(name string) *StartError {
	return &StartError{
		Why:  fmt.Sprintf("its #! line names the interpreter %q, which is missing or cannot be run", name),
		Hint: "install it, or correct the line",
	}
}

// firstLine returns a file's first line, or "" if the file cannot be read. It may be executable all the
// same.
func firstLine(file string) string {
	f, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, maxShebang))
	line, _, _ := strings.Cut(string(start), "\n")
	return line
}
