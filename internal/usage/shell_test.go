package usage

import "testing"

func TestShellWord(t *testing.T) {
	for text, want := range map[string]string{"../a/b-1.go": "../a/b-1.go", "": "''", "it's $(x)": `'it'\''s $(x)'`} {
		if got := ShellWord(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
