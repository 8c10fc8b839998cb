package cli

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// pythonTools returns a virtual environment with pytest and its plugins, which
// it makes in an ignored folder unless that is up to date.
func pythonTools() (string, error) {
	top, _ := filepath.Abs("../..")
	dir, list := filepath.Join(top, ".tools", "python"), filepath.Join(top, "testdata", "requirements.txt")
	wanted, err := os.ReadFile(list)
	if err != nil {
		return "", err
	}
	stamp, python := filepath.Join(dir, "requirements.txt"), filepath.Join(dir, "bin", "python")
	if have, _ := os.ReadFile(stamp); bytes.Equal(have, wanted) && exec.Command(python, "-c", "").Run() == nil {
		return dir, nil
	}
	for _, command := range [][]string{{"python3", "-m", "venv", "--clear", dir}, {python, "-m", "pip", "install", "-q", "-r", list}} {
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			return "", fmt.Errorf("the tests need Python 3.10 or later with venv and pip: %q: %w\n%s", command, err, out)
		}
	}
	return dir, os.WriteFile(stamp, wanted, 0o644)
}
