package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/files/textfile"
)

// table writes an array's table from pairs of a key and a value. An empty operator is left out.
func table(name string, pairs ...any) string {
	text := "[[" + name + "]]\n"
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i] != "operator" || pairs[i+1] != "" {
			line, _ := toml.Marshal(map[string]any{pairs[i].(string): pairs[i+1]}) // strings and numbers can always be written
			text += string(line)
		}
	}
	return text
}

// Table returns the exclusion as naysay.toml would hold it.
func (e Exclude) Table() string {
	return table("exclude", "file", e.File, "fragment", e.Fragment, "operator", e.Operator, "matches", e.Matches, "reason", e.Reason)
}

// Table returns the mutant as naysay.toml would hold it.
func (d Declared) Table() string {
	return table("mutant", "invariant", d.Invariant, "file", d.File, "find", d.Find, "replace", d.Replace)
}

// AddMutants appends tables to the config at root, and leaves the rest of it as it is. Each has the comment above it.
func AddMutants(root, comment string, mutants []Declared) error {
	path := filepath.Join(root, FileName)
	text, err := os.ReadFile(path)
	if bytes.IndexByte(text, 0) >= 0 {
		text = textfile.Decode(text) // it is saved as UTF-8 from now on
	}
	if errors.Is(err, fs.ErrNotExist) {
		text, err = fmt.Appendf(nil, "version = %d\n", version), nil
	}
	added := ""
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		added = "\n"
	}
	for _, m := range mutants {
		added += "\n# " + strings.Join(strings.Fields(comment), " ") + "\n" + m.Table()
	}
	if bytes.Contains(text, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	text = append(text, added...)
	// The file may have its mutants in an inline list, which takes no more.
	cleaned, unclean := textfile.Clean(FileName, text)
	_, unparsed := parse(FileName, cleaned)
	if len(text) > maxSize {
		unparsed = fmt.Errorf("it would be over %d MiB", maxSize>>20)
	}
	if err := errors.Join(err, unclean, unparsed); err != nil {
		return fmt.Errorf("the mutants cannot be added to %s: %w", FileName, err)
	}
	return atomicfile.Write(path, text)
}
