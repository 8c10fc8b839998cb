package config

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/files/strictjson"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/usage"
)

// DecodeJSON decodes the text of a file, and names the place of any fault. It lets
// half a character pass, since a tool that shortens a message may leave one.
func DecodeJSON(name string, text []byte, into any) *usage.Error {
	if err := json.Unmarshal(text, into, jsontext.AllowInvalidUTF8(true)); err != nil {
		what, offset := strictjson.Misfit(err)
		return usage.Errorf("%s: %s", textfile.Place(name, text, min(offset, len(text))), what).WithHint("correct it there, or have the tool that made the file write it again")
	}
	return nil
}
