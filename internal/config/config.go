// Package config reads naysay.toml. Every key is either used or reported as an error, with its line and
// column: a setting that was silently ignored would be a check that never runs.
package config

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/review/llm"
)

// The files that naysay keeps in a project's root.
const (
	FileName = "naysay.toml"
	LockName = "naysay.lock"
)

// maxSize bounds naysay.toml, far above anything written by hand.
const maxSize = 1 << 20

// A Config is the content of naysay.toml. A key that is absent leaves its zero value.
type Config struct {
	// Root is the absolute folder that paths in the config and the lock are relative to.
	Root       string
	Sweep      Sweep
	Floors     []Floor
	Excludes   []Exclude
	Mutants    []Declared
	Sandbox    Sandbox
	Python     Python
	JavaScript JavaScript
	// Detectors are in the order in which they run.
	Detectors []Detector
	Rules     []Rule
	Forge     Forge
	Model     llm.Settings
	// Invariants are those listed under [adversary]. Each declared mutant also names one.
	Invariants []string
}

// Sweep is the [sweep] table. Ops and Helpers can be validated only later, once the languages are known,
// so each keeps its place (file:line:col) for the error message.
type Sweep struct {
	Ops          []string
	OpsPlace     string
	MinScore     *float64
	Helpers      []string
	HelpersPlace string
	Skip         string
	OwnTests     bool
	Timeout      time.Duration
	MaxMemory    int64
	TestArgs     []string
	// Include holds the files, folders and globs that name shell scripts and SQL files.
	Include      []string
	IncludePlace string
}

// A Floor is a minimum score for one file or folder.
type Floor struct {
	Path     string
	MinScore float64
	Place    string
}

// Covers reports whether the floor applies to a file, given relative to the root.
func (f Floor) Covers(file string) bool {
	if f.Path == "." {
		return !strings.HasPrefix(file, "../")
	}
	return file == f.Path || strings.HasPrefix(file, f.Path+"/")
}

// An Exclude takes the sites of File that contain Fragment out of the score,
// provided that there are exactly Matches of them. One that has a Folder takes
// out all sites in it, and has only a Reason and a Place besides.
type Exclude struct {
	Folder         string
	File, Fragment string
	Matches        int
	Reason         string
	Place          string
	// Operator, if set, is the family or the operator whose mutants are meant.
	Operator string
}

// HoldsFile reports whether the exclusion's folder holds a file, given relative to the root.
func (e Exclude) HoldsFile(file string) bool { return strings.HasPrefix(file, e.Folder+"/") }

// A Declared mutant is one that the user wrote. It breaks Invariant by replacing the only occurrence of
// Find in File with Replace.
type Declared struct {
	Invariant, File, Find, Replace, Place string
}

// Load finds the root for a run in dir and reads its naysay.toml, if it has
// one. Places are relative to dir. A mistake is a *usage.Error.
func Load(dir string) (*Config, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	root, err := findRoot(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(root, FileName)
	name := fspath.Relative(dir, path)
	text, err := textfile.Read(path, name, maxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return &Config{Root: root}, nil
	}
	if err != nil {
		return nil, err
	}
	config, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	config.Root = root
	if err := config.checkFloors(); err != nil {
		return nil, err
	}
	return config, nil
}
