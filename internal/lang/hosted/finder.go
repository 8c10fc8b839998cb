package hosted

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/patch"
	"github.com/naysay/naysay/internal/proc"
)

// A Finder is an embedded script that searches source files for sites. It reads a request from a JSON
// file, and prints its answer as JSON.
type Finder struct {
	// Language chooses the word lists that the script gets from the catalogue.
	Language string
	// Script is copied into a new folder within Temp, where Command runs with the request's path added.
	Script  fs.FS
	Command func(dir string) proc.Command
	Temp    string
	Procs   *proc.Family
}

// A Request says which files to search. Paths are absolute.
type Request struct {
	// Files are searched. Context is the rest of the project without its tests, and is read only to
	// discover refusal helpers.
	Files, Context []string
	// Helpers names more refusal helpers: "name", "Class.name" or "module.name".
	Helpers []string
}

// Found is the result of a search.
type Found struct {
	// Sources are the request's files, in order, without the generated ones.
	Sources []File
	// SeenHelpers are those of the request's helpers that are defined or called.
	SeenHelpers []string
}

// A File is one searched file, with the sites of every operator.
type File struct {
	lang.Source
	// Header is where Weave puts its header: between Before and After.
	Header   patch.Patch
	Readings []Reading
}

// A Reading is a call that reads the wall clock, with no way to inject one.
type Reading struct {
	Start          int
	Function, Call string
}

// Find searches the files in one process. A file that does not parse is a *lang.SyntaxError.
func (f Finder) Find(ctx context.Context, r Request) (Found, error) {
	var answer struct {
		Found
		Error *lang.SyntaxError
	}
	if err := f.Ask(ctx, map[string]any{"Files": r.Files, "Context": r.Context, "Helpers": r.Helpers, "Catalog": catalog.For(f.Language)}, &answer); err != nil {
		return Found{}, err
	}
	if answer.Error != nil {
		return Found{}, answer.Error
	}
	for _, file := range answer.Sources {
		for i := range file.Sites {
			site := &file.Sites[i]
			site.Replacement = decodeBytes(site.Replacement)
			for j, p := range site.Patches {
				site.Patches[j].Before, site.Patches[j].After = decodeBytes(p.Before), decodeBytes(p.After)
			}
		}
	}
	return answer.Found, nil
}

// decodeBytes restores code that the script sent as one character for each byte, because JSON
// cannot carry a file that is not UTF-8.
func decodeBytes(text string) string {
	raw := make([]byte, 0, len(text))
	for _, r := range text {
		raw = append(raw, byte(r))
	}
	return string(raw)
}

// Ask runs the script on any request, and decodes what it prints into answer.
func (f Finder) Ask(ctx context.Context, request map[string]any, answer any) error {
	dir, err := os.MkdirTemp(f.Temp, "finder")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	encoded, _ := json.Marshal(request) // it holds only strings and bytes
	path := filepath.Join(dir, "request.json")
	if err := errors.Join(os.CopyFS(dir, f.Script), os.WriteFile(path, encoded, 0o600)); err != nil {
		return err
	}
	command := f.Command(dir)
	command.Args, command.Dir = append(command.Args, path), dir
	output, err := f.Procs.Output(ctx, command)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(output, answer); err != nil {
		return fmt.Errorf("reading the answer of %s: %w", command.Args[0], err)
	}
	return nil
}

// Weave returns the file with the mutants woven in, which must be [patch.Compatible]. header is one
// line of code that runs first and defines _naysay, through which the woven forms reach the switch.
func (f File) Weave(mutants []patch.Mutant, header string) []byte {
	first := f.Header
	first.Before += header
	return patch.Apply(f.Bytes, append([]patch.Mutant{{Patches: []patch.Patch{first}}}, mutants...), nil)
}
