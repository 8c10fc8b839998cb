// Package finder holds the script that finds the mutants of JavaScript and TypeScript files. Node runs it
// with @babel/parser.
package finder

import (
	"context"
	"embed"
	"path/filepath"

	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/proc"
)

//go:embed script/*.cjs script/guards/*.cjs
var script embed.FS

// Expressions is a CommonJS file that exports (fire, live) => helpers. Woven
// code calls those helpers, fire and live on the result of _naysay().
//
//go:embed expressions.cjs
var Expressions string

// New returns the finder that node runs in the folder temp. parser is a result of [Parser].
func New(node, parser, temp string, procs *proc.Family) hosted.Finder {
	return hosted.Finder{Language: "javascript", Script: script, Temp: temp, Procs: procs, Command: func(dir string) proc.Command {
		return proc.Command{Args: []string{node, filepath.Join(dir, "script", "main.cjs"), parser}, Env: []string{"NODE_OPTIONS="}}
	}}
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
	// Fingerprint is a digest of a text that parses, ignoring layout and comments.
	Fingerprint string
}

// Check parses the texts in one process.
func Check(ctx context.Context, f hosted.Finder, texts []Text) ([]Checked, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	var checked []Checked
	err := f.Ask(ctx, map[string]any{"Texts": texts}, &checked)
	return checked, err
}
