package config

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestModels(t *testing.T) {
	const head = "universe = 'schemas\\s.json'\nverifier = ['v']\nhonest = ['h']\n"
	many := head + "[controls]\n"
	for i := range maxControls + 1 {
		many += fmt.Sprintf("c%d = ['%[1]d']\n", i)
	}
	path := filepath.Join(t.TempDir(), "m.toml")
	if _, err := ReadModel(path, "m.toml"); err == nil || err.Error() != "m.toml: there is no such file" {
		t.Errorf("got %v", err)
	}
	for text, want := range map[string]string{
		"\ufeff" + head + "bridge = ['b']\r\n[controls]\r\nz = ['z']\r\na = ['a', '1']": "schemas/s.json [v] [h] [b] [{a m.toml:7:1 [a 1]} {z m.toml:6:1 [z]}]",
		"":                                  `m.toml:1:1: the model lacks the key "honest"`,
		"\x00":                              "NUL bytes",
		"universe =":                        "not valid TOML",
		"new = 1\nversion = 2":              "m.toml:2:1: version 2 needs a newer naysay",
		head + "Bridge = ['b']":             `m.toml:4:1: unknown key "Bridge"`,
		head + "bridge = 'python3 b.py'":    "must be a list of arguments",
		head + "bridge = ['v']":             "m.toml:4:1: bridge is the same command as verifier",
		head + "controls = [['c']]":         "controls must be a table",
		head + "[controls]\nbridge = ['b']": "m.toml:5:1: bridge is written under [controls]",
		head + "[controls]\na = ['c']\nb = ['c']":                   `m.toml:6:1: "b" is the same command as "a"`,
		strings.Replace(head, "'h'", "'v'", 1):                      "m.toml:3:1: honest is the same command as verifier",
		strings.Replace(head, `'schemas\s.json'`, `"a\ts.json"`, 1): "holds a control character",
		many: "a model may have 64 controls",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		m, err := ReadModel(path, "m.toml")
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(m.Universe, " ", m.Verifier.Command, m.Honest.Command, m.Bridge.Command, m.Controls)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.100q: got %s, want %s", text, got, want)
		}
	}
}
