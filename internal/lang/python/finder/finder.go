// Package finder holds the script that finds the mutants of Python files. The subject's own interpreter
// runs it, and so understands whatever syntax the subject uses.
package finder

import (
	"embed"
	"path/filepath"

	"github.com/naysay/naysay/internal/lang/hosted"
	"github.com/naysay/naysay/internal/proc"
)

//go:embed script/*.py script/finder/*.py script/finder/guards/*.py
var script embed.FS

// New returns the finder that an interpreter, 3.8 or later, runs in the folder temp.
func New(python, temp string, procs *proc.Family) hosted.Finder {
	return hosted.Finder{Language: "python", Script: script, Temp: temp, Procs: procs, Command: func(dir string) proc.Command {
		return proc.Command{Args: []string{python, "-I", "-S", "-B", filepath.Join(dir, "script")}}
	}}
}

// Expressions is the Python source of the helpers that woven code calls on
// _naysay. It runs in a namespace that has fire, live and modes.
//
//go:embed expressions.py
var Expressions string
