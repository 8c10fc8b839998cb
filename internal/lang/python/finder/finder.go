// Package finder finds the mutants of Python files, and weaves them in. The
// search is an embedded script, run by the subject's own interpreter, which
// understands whatever syntax the subject uses.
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

//go:embed script/*.py script/finder/*.py
var script embed.FS

// Expressions is the Python source of the helpers that woven code calls on
// _naysay. It runs in a namespace that has fire, live and modes.
//
//go:embed expressions.py
var Expressions string

// A Request says which files to search, and with what.
type Request struct {
	// Python is the interpreter, 3.8 or later.
	Python string
	// Temp is an empty folder.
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
	// Header is where Weave puts its header, between Before and After.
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
	if err := os.CopyFS(r.Temp, script); err != nil {
		return nil, err
	}
	question, err := json.Marshal(map[string]any{"Files": r.Files, "Context": r.Context, "Helpers": r.Helpers, "Catalog": catalog.For("python")})
	if err != nil {
		return nil, err
	}
	path := filepath.Join(r.Temp, "request.json")
	if err := os.WriteFile(path, question, 0o600); err != nil {
		return nil, err
	}
	output, err := r.Procs.Output(ctx, proc.Command{
		Args: []string{r.Python, "-I", "-S", "-B", filepath.Join(r.Temp, "script"), path},
		Dir:  r.Temp,
	})
	if err != nil {
		return nil, err
	}
	var answer struct {
		Found
		Error *lang.SyntaxError
	}
	if err := json.Unmarshal(output, &answer); err != nil {
		return nil, fmt.Errorf("reading the sites that %s found: %w", r.Python, err)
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

// restoreBytes undoes the script's way of sending code in a file's own
// encoding through JSON: one character for each byte.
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

// Weave returns f with the mutants woven in. They must be patch.Compatible.
// The header is one simple statement that binds the global _naysay.
func Weave(f File, mutants []patch.Mutant, header string) []byte {
	first := f.Header
	first.Before += header
	return patch.Apply(f.Bytes, append([]patch.Mutant{{Patches: []patch.Patch{first}}}, mutants...), nil)
}
