// Package config reads naysay.toml. Whatever the file says is either used or
// refused with its place: a setting that is quietly dropped would be a check
// that never runs.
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

// maxSize is far more than anyone writes by hand.
const maxSize = 1 << 20

// A Config is the content of naysay.toml. A key that is absent leaves its zero value.
type Config struct {
	// Root is the absolute folder that paths in the config and the lock are relative to.
	Root       string
	Sweep      Sweep
	Floors     []Floor
	Excludes   []Exclude
	Mutants    []Declared
	Python     Python
	JavaScript JavaScript
	// Detectors are in the order in which they run.
	Detectors []Detector
	Rules     []Rule
	Forge     Forge
	Model     llm.Settings
	// Invariants are those of [adversary]. Each declared mutant names one too.
	Invariants []string
}

// Sweep is the [sweep] table. Only a language knows its operators and the
// subject's functions, so Ops and Helpers come with a place to complain about.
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

// A Floor is a least score for one file or folder.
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
// provided that there are exactly Matches of them.
type Exclude struct {
	File, Fragment string
	Matches        int
	Reason         string
	Place          string
	// Operator, if set, is the family or the operator whose mutants are meant.
	Operator string
}

// A Declared mutant breaks Invariant, by putting Replace for the one
// occurrence of Find in File.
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
