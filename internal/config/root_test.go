package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRoot(t *testing.T) {
	for name, test := range map[string]struct{ files, root string }{
		"the nearest config":           {"naysay.toml a/naysay.toml", "a"},
		"a lock alone":                 {"naysay.toml a/naysay.lock", "a"},
		"a config beats a module":      {"naysay.toml a/b/go.mod", "."},
		"the nearest module":           {"go.work a/go.mod", "a"},
		"a workspace":                  {"a/go.work", "a"},
		"a Python project":             {"a/pyproject.toml", "a"},
		"a setup script":               {"a/setup.py", "a"},
		"a setup config":               {"a/setup.cfg", "a"},
		"the checkout":                 {"", "."},
		"nothing above a checkout":     {"naysay.toml a/.git", "a"},
		"a config next to .git counts": {"a/naysay.toml a/.git a/b/go.mod", "a"},
	} {
		t.Run(name, func(t *testing.T) {
			files := map[string]string{"a/b/x.go": ""}
			for file := range strings.FieldsSeq(test.files) {
				files[file] = ""
			}
			dir := checkout(t, files)
			got, err := Load(filepath.Join(dir, "a", "b"))
			if want := filepath.Join(dir, test.root); err != nil || got.Root != want {
				t.Errorf("got %+v, %v; want the root %s", got, err, want)
			}
		})
	}
}

func TestPlacesAreRelativeToDir(t *testing.T) {
	t.Chdir(checkout(t, map[string]string{FileName: "oops = 1", "a/b/x.go": ""}))
	_, err := Load("a/b")
	wantMistake(t, err, `../../naysay.toml:1:1: unknown key "oops"`, "")
}

func TestFilesThatCannotBeUsed(t *testing.T) {
	for message, files := range map[string]map[string]string{
		"Naysay.toml: the file's name must be in lower case":              {"Naysay.toml": ""},
		"naysay.LOCK: the file's name must be in lower case":              {"naysay.LOCK": "", FileName: ""},
		"naysay.toml: not a regular file":                                 {FileName + "/x": ""},
		"naysay.toml: the file has 1048577 bytes, and the limit is 1 MiB": {FileName: strings.Repeat("#", maxSize+1)},
	} {
		_, err := Load(checkout(t, files))
		wantMistake(t, err, message, "")
	}
	if _, err := load(t, strings.Repeat("#", maxSize)); err != nil {
		t.Errorf("a file at the limit: %v", err)
	}
}

func TestABrokenLinkIsNotAnAbsentConfig(t *testing.T) {
	dir := checkout(t, nil)
	if err := os.Symlink("shared.toml", filepath.Join(dir, FileName)); err != nil {
		t.Fatal(err)
	}
	_, err := Load(dir)
	wantMistake(t, err, "naysay.toml: cannot be read: no such file", "")

	write(t, dir, map[string]string{"shared.toml": "sweep.skip = 'x'"})
	if got, err := Load(dir); err != nil || got.Sweep.Skip != "x" {
		t.Errorf("through a whole link: got %+v, %v", got, err)
	}
}
