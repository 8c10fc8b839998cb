package testtree

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// NodeModules returns a node_modules folder with the packages of testdata/package.json.
func NodeModules(t testing.TB) string {
	t.Helper()
	Long(t)
	dir, err := InstallNodeModules()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// InstallNodeModules fetches those packages into an ignored folder, unless they are there.
var InstallNodeModules = sync.OnceValues(func() (string, error) { return installPackages("testdata") })

// InstallNode22Modules does the same for the packages that need Node 22 to run.
var InstallNode22Modules = sync.OnceValues(func() (string, error) { return installPackages("testdata/cases/node22") })

func installPackages(folder string) (string, error) {
	top := Repository
	manifest, err := os.ReadFile(filepath.Join(top, folder, "package.json"))
	if err != nil {
		return "", err
	}
	dir := filepath.Join(top, ".tools", fmt.Sprintf("node-%.4x", sha256.Sum256(manifest)))
	modules := filepath.Join(dir, "node_modules")
	if _, err := os.Stat(modules); err == nil {
		return modules, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	// The tests of several packages may get here at once. The first to finish wins.
	draft, err := os.MkdirTemp(filepath.Dir(dir), "draft")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := os.WriteFile(filepath.Join(draft, "package.json"), manifest, 0o644); err != nil {
		return "", err
	}
	install := exec.Command("npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier")
	install.Dir = draft
	if out, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("the tests need Node 20.19 or later, with npm: %w\n%s", err, out)
	}
	_ = os.Rename(draft, dir)
	_, err = os.Stat(modules)
	return modules, err
}

// Repository is the top of the checkout. It is found before any test can change folder.
var Repository = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "testdata", "package.json")); err == nil {
			break
		}
	}
	return dir
}()
