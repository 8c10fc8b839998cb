// Package finder finds the mutants of JavaScript and TypeScript files, and
// weaves them in. The search is an embedded script, which Node runs with
// @babel/parser.
package finder

import (
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/proc"
)

//go:embed script/*.cjs
var script embed.FS

// Expressions is a CommonJS file that exports (fire, live) => helpers. Woven
// code calls those helpers, fire and live on the result of _naysay().
//
//go:embed expressions.cjs
var Expressions string

// A Request says which files to search, and with what.
type Request struct {
	// Node is the runtime, and Parser a result of the function Parser.
	Node, Parser string
	// Temp is a folder for scratch files.
	Temp  string
	Procs *proc.Family
	// Files are searched. Context is the rest of the project, less its tests,
	// and is read only to learn refusal helpers. Paths are absolute.
	Files, Context []string
	// Helpers names more refusal helpers: "name", "Class.name" or "module.name".
	Helpers []string
}

// Found is the result of a search.
type Found struct {
	// Sources are the request's files, in order, less the generated ones.
	Sources []File
	// SeenHelpers are those of the request's helpers that are defined or called.
	SeenHelpers []string
}

// A File is one searched file, with the sites of every operator.
type File struct {
	lang.Source
	// Header is where Weave puts the statement that runs first, after Before.
	Header   patch.Patch
	Readings []Reading
}

// A Reading is a call that reads the wall clock, with no way to inject one.
type Reading struct {
	Start          int
	Function, Call string
}

// Find searches the files in one process. A file that does not parse is a *lang.SyntaxError.
func Find(ctx context.Context, r Request) (*Found, error) {
	var answer struct {
		Found
		Error *lang.SyntaxError
	}
	if err := r.ask(ctx, map[string]any{"Files": r.Files, "Context": r.Context, "Helpers": r.Helpers, "Catalog": catalog.For("javascript")}, &answer); err != nil {
		return nil, err
	}
	if answer.Error != nil {
		return nil, answer.Error
	}
	for _, f := range answer.Sources {
		for i := range f.Sites {
			restoreBytes(&f.Sites[i])
		}
	}
	return &answer.Found, nil
}

// A Text is the content of a file, whose Path only picks the syntax.
type Text struct {
	Path  string
	Bytes []byte
}

// Checked is what the parser makes of a Text.
type Checked struct {
	// Complaint is empty if the text parses.
	Complaint string
	// Fingerprint is a digest of a text that parses, less layout and comments.
	Fingerprint string
}

// Check parses the texts in one process.
func Check(ctx context.Context, r Request, texts []Text) ([]Checked, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	var checked []Checked
	err := r.ask(ctx, map[string]any{"Texts": texts}, &checked)
	return checked, err
}

func (r Request) ask(ctx context.Context, question map[string]any, answer any) error {
	dir, err := os.MkdirTemp(r.Temp, "finder")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := os.CopyFS(dir, script); err != nil {
		return err
	}
	encoded, err := json.Marshal(question)
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "request.json")
	if err := os.WriteFile(path, encoded, 0o600); err != nil {
		return err
	}
	output, err := r.Procs.Output(ctx, proc.Command{
		Args: []string{r.Node, filepath.Join(dir, "script", "main.cjs"), r.Parser, path},
		Dir:  dir,
		Env:  []string{"NODE_OPTIONS="},
	})
	if err != nil {
		return err
	}
	if err := json.Unmarshal(output, answer); err != nil {
		return fmt.Errorf("reading the answer of %s: %w", r.Node, err)
	}
	return nil
}

// restoreBytes undoes the script's way of sending code that may not be UTF-8
// through JSON: one character for each byte.
func restoreBytes(s *lang.Site) {
	restore := func(text *string) {
		raw := make([]byte, 0, len(*text))
		for _, r := range *text {
			raw = append(raw, byte(r))
		}
		*text = string(raw)
	}
	restore(&s.Replacement)
	for i := range s.Patches {
		restore(&s.Patches[i].Before)
		restore(&s.Patches[i].After)
	}
}

// Weave returns f with the mutants woven in, and no line added or moved. The mutants must be
// patch.Compatible. header is one line of code, which runs first and declares the function _naysay.
func Weave(f File, mutants []patch.Mutant, header string) []byte {
	first := f.Header
	first.Before += header
	return patch.Apply(f.Bytes, append([]patch.Mutant{{Patches: []patch.Patch{first}}}, mutants...), nil)
}
