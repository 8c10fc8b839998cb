package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAddMutants(t *testing.T) {
	added := Declared{Invariant: "it's \"so\"", File: "a.go", Find: "a\n\t\\b\x1b\x7f'''", Replace: ""}
	for before, want := range map[string]string{
		"": "",
		"\ufeff# mine\r\n[sweep]\r\nown_tests = true":                         "",
		"mutant = [{invariant = 'i', file = 'f', find = 'a', replace = 'b'}]": "the mutants cannot be added to naysay.toml",
		"#" + strings.Repeat("x", maxSize-5):                                  "it would be over 1 MiB",
	} {
		root := t.TempDir()
		path := filepath.Join(root, FileName)
		if before != "" {
			if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		err := AddMutants(root, "by\n[sweep]", []Declared{added})
		after, _ := os.ReadFile(path)
		if want != "" {
			if err == nil || !strings.Contains(err.Error(), want) || string(after) != before {
				t.Errorf("got %v, want %s", err, want)
			}
			continue
		}
		c, err := Load(root)
		if err != nil || !strings.HasPrefix(string(after), before) || before != "" && strings.Count(string(after), "\n") != strings.Count(string(after), "\r\n") {
			t.Fatalf("%v: %q", err, after)
		}
		if c.Mutants[0].Place = ""; c.Mutants[0] != added {
			t.Errorf("%+v", c.Mutants)
		}
	}
}
