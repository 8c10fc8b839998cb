// Package strictjson describes the errors of encoding/json/v2 for users. The decoder's own messages name
// Go types, and deliberately vary from run to run.
package strictjson

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Describe says what is wrong with some JSON, and at which byte.
func Describe(err error) (what string, offset int) {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return fmt.Sprintf("it is not valid JSON (%v)", syntax.Err), int(syntax.ByteOffset)
	}
	meaning, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return fmt.Sprintf("it is not valid JSON (%v)", err), 0
	case meaning.JSONPointer == "":
		return "it is not a JSON object", 0
	case errors.Is(err, json.ErrUnknownName):
		return fmt.Sprintf("the key %.80q is unknown", meaning.JSONPointer.LastToken()), int(meaning.ByteOffset)
	}
	return fmt.Sprintf("the value at %.80q has the wrong type", meaning.JSONPointer), int(meaning.ByteOffset)
}
