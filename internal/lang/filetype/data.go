package filetype

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/naysay/naysay/internal/files/textfile"
)

// parsers has, by extension, the check of a data file's syntax.
var parsers = map[string]func([]byte) error{
	".json": func(content []byte) error { return json.Unmarshal(content, new(json.RawMessage)) },
	".toml": func(content []byte) error { return toml.Unmarshal(content, new(any)) },
	".yaml": parseYAML,
	".yml":  parseYAML,
	".xml": func(content []byte) error {
		decoder := xml.NewDecoder(bytes.NewReader(content))
		return untilEnd(func() error {
			_, err := decoder.Token()
			return err
		})
	},
}

func parseYAML(content []byte) error {
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	return untilEnd(func() error { return decoder.Decode(new(yaml.Node)) })
}

func untilEnd(next func() error) error {
	for {
		if err := next(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// IsData reports whether a file has the extension of JSON, TOML, YAML or XML, and parses as that. A
// template may not.
func IsData(path string, content []byte) bool {
	return parsers[extension(path)] != nil && parse(path, content) == nil
}

// BrokenData returns the parser's complaint if an edit makes a valid data file invalid, or else "".
func BrokenData(path string, before, after []byte) string {
	if !IsData(path, before) {
		return ""
	}
	if err := parse(path, after); err != nil {
		return err.Error()
	}
	return ""
}

func parse(path string, content []byte) error {
	return parsers[extension(path)](textfile.SkipBOM(content))
}
