// Package testtree writes folders for tests.
package testtree

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Write writes files below a root whose name looks like a glob. "-> x" is a link to x.
func Write(t *testing.T, files map[string]string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "a [b]*")
	for name, text := range files {
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o755))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// WriteFile writes a file and the folders above it.
func WriteFile(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}

// Long skips a test under -short, because it takes seconds or downloads packages.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes seconds or needs the network, so -short leaves it out")
	}
}
