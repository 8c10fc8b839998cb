package detector

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
)

// maxShebang is as much of a #! line as any kernel reads.
const maxShebang = 512

// checkShebang finds the faults of a script's first line, for which the system
// would blame the script ("no such file"), or env would exit with status 127.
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
	// env -S splits at a carriage return as at a space.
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

// firstLine is empty for a file that cannot be read, which may still be run.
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
