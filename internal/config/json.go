package config

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/files/strictjson"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/usage"
)

// DecodeJSON decodes the text of a file, and reports an error with its line and column. Invalid UTF-8 is
// allowed, since a tool that truncates a message may cut a character in two.
func DecodeJSON(name string, text []byte, into any) *usage.Error {
	if err := json.Unmarshal(text, into, jsontext.AllowInvalidUTF8(true)); err != nil {
		what, offset := strictjson.Describe(err)
		return usage.Errorf("%s: %s", textfile.Place(name, text, min(offset, len(text))), what).WithHint("correct it there, or have the tool that made the file write it again")
	}
	return nil
}
