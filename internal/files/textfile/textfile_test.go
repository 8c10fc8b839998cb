package textfile

import (
	"fmt"
	"testing"
)

func TestTextAsEditorsSaveIt(t *testing.T) {
	for content, want := range map[string]string{
		"é\n":                          "é\n",
		"\ufeffé\r\n":                  "é\n",
		"\xff\xfe\xe9\x00\r\x00\n\x00": "é\n",
		"\xfe\xff\x00\xe9\x00\n":       "é\n",
		"a\x00":                        "f:1:2: " + HasNUL,
		"\n\xe9":                       "f:2:1: the byte 0xe9 is not UTF-8",
		"\ufeff\xe9":                   "f:1:1: the byte 0xe9 is not UTF-8",
		"a\rb":                         "f:1:2: a carriage return stands without a line feed",
	} {
		text, err := Clean("f", []byte(content))
		got := string(text)
		if err != nil {
			got = fmt.Sprint(err)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}
