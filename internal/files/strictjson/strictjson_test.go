package strictjson

import (
	"fmt"
	"io"
	"testing"

	"github.com/go-json-experiment/json"
)

func TestDescribe(t *testing.T) {
	for text, want := range map[string]string{
		`{"N":1,}`:  "it is not valid JSON (invalid character ',' at start of value) 6",
		`{"N":"1"}`: `the value at "/N" has the wrong type 5`,
		`[]`:        "it is not a JSON object 0",
		`{"n":1}`:   `the key "n" is unknown 1`,
	} {
		if what, offset := Describe(json.Unmarshal([]byte(text), new(struct{ N int }), json.RejectUnknownMembers(true))); fmt.Sprint(what, " ", offset) != want {
			t.Errorf("%s: %s %d", text, what, offset)
		}
	}
	if what, _ := Describe(io.EOF); what != "it is not valid JSON (EOF)" {
		t.Error(what)
	}
}
