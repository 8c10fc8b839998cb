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

// table formats one [[name]] table from alternating keys and values. The key "operator" is left out if its
// value is empty.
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

// AddMutants appends a [[mutant]] table for each mutant to the config at root, with comment above each.
// The rest of the file is unchanged.
func AddMutants(root, comment string, mutants []Declared) error {
	var tables []string
	for _, m := range mutants {
		tables = append(tables, m.Table())
	}
	return addTables(root, "the mutants", comment, tables)
}

// AddExclude is like [AddMutants], for one [[exclude]] table.
func AddExclude(root, comment string, e Exclude) error {
	return addTables(root, "the exclusion", comment, []string{e.Table()})
}

func addTables(root, what, comment string, tables []string) error {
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
	for _, table := range tables {
		added += "\n# " + strings.Join(strings.Fields(comment), " ") + "\n" + table
	}
	if bytes.Contains(text, []byte("\r\n")) {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	text = append(text, added...)
	// Check that the result still parses. It will not if the file lists its mutants inline, as mutant =
	// [...], since TOML cannot append to such a list.
	cleaned, unclean := textfile.Clean(FileName, text)
	_, unparsed := parse(FileName, cleaned)
	if len(text) > maxSize {
		unparsed = fmt.Errorf("it would be over %d MiB", maxSize>>20)
	}
	if err := errors.Join(err, unclean, unparsed); err != nil {
		return fmt.Errorf("%s cannot be added to %s: %w", what, FileName, err)
	}
	return atomicfile.Write(path, text)
}
