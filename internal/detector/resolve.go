package detector

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// A StartError is a program that cannot be started.
type StartError struct {
	// Program is as the command has it.
	Program string
	Why     string
	// Hint is the next step, if there is a usual one.
	Hint string
}

func (e *StartError) Error() string { return fmt.Sprintf("cannot start %q: %s", e.Program, e.Why) }

// Resolve returns the absolute path of the program that a child process in dir would run. It searches the
// last PATH in env, or else naysay's own; os/exec would only ever search the latter. Links are not
// resolved, since a virtual environment's python is one. The error is a *StartError.
func Resolve(program, dir string, env []string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", failedStart(program, err)
	}
	l := lookup{dir: dir, path: os.Getenv("PATH")}
	for _, entry := range env {
		if path, ok := strings.CutPrefix(entry, "PATH="); ok {
			l.path = path
		}
	}
	file, failure := l.find(program)
	if failure == nil {
		failure = l.checkShebang(file)
	}
	if failure != nil {
		failure.Program = program
		return "", failure
	}
	return file, nil
}

type lookup struct{ dir, path string }

func (l lookup) find(program string) (string, *StartError) {
	if strings.Contains(program, "/") {
		file := l.absolute(program)
		return file, checkProgram(file)
	}
	failure := &StartError{Why: "it was not found in PATH", Hint: "install it, or give its path"}
	if _, err := os.Stat(l.absolute(program)); err == nil {
		failure.Hint = fmt.Sprintf("for the file in this folder, write %q", "./"+program)
	} else if strings.Contains(program, " ") {
		failure.Hint = "give each argument as a string of its own"
	}
	for _, folder := range filepath.SplitList(l.path) {
		file := l.absolute(filepath.Join(folder, program))
		if info, err := os.Stat(file); err != nil || info.IsDir() {
			continue
		}
		// As a shell does, skip a file that is not executable in favour of a later one that is.
		if failure = checkProgram(file); failure == nil {
			return file, nil
		}
	}
	return "", failure
}

func (l lookup) absolute(file string) string {
	switch {
	case filepath.IsAbs(file):
		return file
	case strings.Contains(file, "../"):
		// Not filepath.Join: it removes ".." textually, which is wrong if dir is reached through a link.
		return l.dir + "/" + file
	default:
		return filepath.Join(l.dir, file)
	}
}

func checkProgram(file string) *StartError {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &StartError{Why: "it was not found", Hint: "check the path"}
	case err != nil:
		return failedStart("", err)
	case !info.Mode().IsRegular():
		return &StartError{Why: "it is a folder or a device, not a program"}
	}
	if _, err := exec.LookPath(file); err != nil {
		return &StartError{Why: "it is not executable", Hint: "run chmod +x on it, or put its interpreter in front"}
	}
	return nil
}

// failedStart turns an operating system error into a StartError.
func failedStart(program string, err error) *StartError {
	if errors.Is(err, syscall.ENOEXEC) {
		return &StartError{
			Program: program, Why: "it has no #! line, and is not a program for this system",
			Hint: "add a #! line, or put its interpreter in front",
		}
	}
	return &StartError{Program: program, Why: err.Error()}
}
