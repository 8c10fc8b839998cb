package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/naysay/naysay/internal/checks/testtree"
)

// pythonTools returns a virtual environment with pytest and its plugins, which
// it makes in an ignored folder unless that is up to date.
func pythonTools() (string, error) {
	top := testtree.Repository
	dir, list := filepath.Join(top, ".tools", "python"), filepath.Join(top, "testdata", "requirements.txt")
	wanted, err := os.ReadFile(list)
	if err != nil {
		return "", err
	}
	// The tests of several packages may get here at once.
	unlock, err := lockedfile.MutexAt(filepath.Join(os.TempDir(), "naysay-python-tools.lock")).Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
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

// Install gives a project the tests' npm tools, and links its workspace's members as npm would.
func Install(dir string) error {
	tools, err := testtree.InstallNodeModules()
	entries, _ := os.ReadDir(tools)
	modules := filepath.Join(dir, "node_modules")
	err = errors.Join(err, os.MkdirAll(modules, 0o755))
	for _, entry := range entries {
		if entry.Name() != ".bin" {
			err = errors.Join(err, os.Symlink(filepath.Join(tools, entry.Name()), filepath.Join(modules, entry.Name())))
		}
	}
	err = errors.Join(err, os.Mkdir(filepath.Join(modules, ".bin"), 0o755))
	for _, program := range []string{"eslint", "jest", "mocha", "tsc", "vitest"} {
		err = errors.Join(err, os.Symlink(filepath.Join(tools, ".bin", program), filepath.Join(modules, ".bin", program)))
	}
	members, _ := filepath.Glob(filepath.Join(dir, "packages", "*", "package.json"))
	for _, manifest := range members {
		var member struct{ Name string }
		content, _ := os.ReadFile(manifest)
		err = errors.Join(err, json.Unmarshal(content, &member))
		link := filepath.Join(modules, member.Name)
		target, _ := filepath.Rel(filepath.Dir(link), filepath.Dir(manifest))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(link), 0o755), os.Symlink(target, link))
	}
	return err
}

// InstallForNode22 gives a project the npm tools that need Node 22.
func InstallForNode22(dir string) error {
	tools, err := testtree.InstallNode22Modules()
	if err != nil {
		return err
	}
	return os.Symlink(tools, filepath.Join(dir, "node_modules"))
}
