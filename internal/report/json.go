package report

import (
	"bytes"
	"encoding/json"
)

// JSON returns a result as its file holds it.
func JSON(result any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(result)
	return out.Bytes(), err
}
