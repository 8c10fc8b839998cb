package report

import (
	"bytes"
	"encoding/json"
)

// JSON encodes a result as --json writes it.
func JSON(result any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(result)
	return out.Bytes(), err
}
