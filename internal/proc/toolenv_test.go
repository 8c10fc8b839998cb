package proc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
)

func TestWhichEnvironmentsAreATools(t *testing.T) {
	const sites = "lib/python3.12/site-packages/"
	for name, c := range map[string]struct {
		prefix, files string
		want          bool
	}{
		"uvx":                 {"uv/archive-v0/x", "pyvenv.cfg ../../CACHEDIR.TAG", true},
		"uv tool":             {"tools/naysay", "pyvenv.cfg uv-receipt.toml", true},
		"pipx":                {"pipx/0a1b", "pyvenv.cfg pipx_metadata.json " + sites + "pip-25.1.dist-info/RECORD", true},
		"uvx --with pytest":   {"uv/archive-v0/x", "pyvenv.cfg ../../CACHEDIR.TAG " + sites + "pytest-9.0.dist-info/RECORD", false},
		"the project's":       {"app/.venv", "pyvenv.cfg CACHEDIR.TAG", false},
		"Poetry's":            {"cache/virtualenvs/app", "pyvenv.cfg ../../CACHEDIR.TAG", false},
		"named as uv's cache": {"app/archive-v1/venv", "pyvenv.cfg", false},
		"no environment":      {"usr", "uv-receipt.toml", false},
	} {
		files := map[string]string{}
		for file := range strings.FieldsSeq(c.files + " " + sites + "naysay-1.0.dist-info/RECORD") {
			files[filepath.Join(c.prefix, file)] = ""
		}
		if got := IsToolEnvironment(filepath.Join(testtree.Write(t, files), c.prefix)); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAFolderGoesLastUnderEachOfItsNames(t *testing.T) {
	top := testtree.Write(t, map[string]string{"own/python": "", "usr/python": ""})
	if err := os.Symlink("own", filepath.Join(top, "link")); err != nil {
		t.Fatal(err)
	}
	fill := strings.NewReplacer("TOP", top).Replace
	if got := withLast(fill("TOP/link:TOP/gone:TOP/own:TOP/usr"), fill("TOP/own")); got != fill("TOP/gone:TOP/usr:TOP/link:TOP/own") {
		t.Errorf("got %s", got)
	}
}
