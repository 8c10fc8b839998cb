package filetype_test

import (
	"bytes"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/naysay/naysay/internal/lang/filetype"
)

func TestAddedCodeChangesNoBehaviour(t *testing.T) {
	for name, c := range map[string]struct{ program, source string }{
		"a.py":  {"python3", "import atexit, os\natexit.register(os._exit, 3)\nprint('x', flush=True)"},
		"a.mjs": {"node", "console.log('x'), process.exitCode = 3 // no line break"},
		"gate":  {"sh", "#!/bin/sh\n# a comment\nset -u\necho x\n(exit 3)\n"},
	} {
		for _, edited := range [][]byte{filetype.Untidy(name, []byte(c.source)), filetype.Stubbed(name, []byte(c.source)), filetype.Padded(name, []byte(c.source), 40)} {
			path := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(path, edited, 0o600); err != nil {
				t.Fatal(err)
			}
			command := exec.Command(c.program, path)
			if out, err := command.CombinedOutput(); string(out) != "x\n" || command.ProcessState.ExitCode() != 3 || len(edited) == len(c.source) {
				t.Errorf("%s prints %q and ends with %v:\n%s", name, out, err, edited)
			}
		}
	}
}

func TestOnlyUntidyGoUpsetsAFormatter(t *testing.T) {
	source := []byte("package a\n")
	for tidy, edited := range map[bool][]byte{true: filetype.Padded("a.go", source, 40), false: filetype.Stubbed("a.go", source)} {
		if formatted, err := format.Source(edited); err != nil || bytes.Equal(formatted, edited) != tidy {
			t.Errorf("error %v, want tidy to be %v:\n%s", err, tidy, edited)
		}
	}
}

func TestBrokenData(t *testing.T) {
	for name, c := range map[string]struct{ before, valid, broken string }{
		"a.json": {`{"a": 1}`, `{"a": 2}`, `{"a": 1,}`},
		"a.toml": {"a = 1", "a = 2", "a ="},
		"a.YML":  {"a: 1\n---\nb: [1]", "a: 2", "a: 1\n---\nb: [1"},
		"a.xml":  {"<a><b/></a>", "<a/>", "<a><b></a>"},
	} {
		if complaint := filetype.BrokenData(name, []byte(c.before), []byte(c.valid)); complaint != "" {
			t.Errorf("%s: a valid edit gets %q", name, complaint)
		}
		if filetype.BrokenData(name, []byte(c.before), []byte(c.broken)) == "" {
			t.Errorf("%s: %q gets no complaint", name, c.broken)
		}
		if complaint := filetype.BrokenData(name, []byte(c.broken), []byte(c.broken+" ")); complaint != "" {
			t.Errorf("%s: a file that never parsed gets %q", name, complaint)
		}
	}
}
