// Package starter writes what a project starts with: a naysay.toml, and a
// workflow that gates its pull requests. Both are made from a Survey. With the
// workflow comes a lock, which records the gaps that the gate is to allow.
package starter

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/atomicfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/usage"
)

// A Survey lists what naysay found in a project. Its paths are relative to the config's root, with forward
// slashes.
type Survey struct {
	// Projects are what a default sweep covers.
	Projects []Project `json:"projects"`
	// Optional has the shell scripts and SQL files that have a refusal, but that a default sweep does not
	// cover.
	Optional []Optional `json:"optional"`
	// LeftOut says what other source was skipped, and why.
	LeftOut []string `json:"left_out"`
}

// A Project is one module or package in one language.
type Project struct {
	Language  string `json:"language"`
	Dir       string `json:"dir"`
	Toolchain string `json:"toolchain,omitempty"`
	// Runner is empty if no tests were found.
	Runner string `json:"runner,omitempty"`
	Files  int    `json:"files"`
	// Sites counts the sites of all operators, and Refusals those among them that are refusals.
	Refusals int `json:"refusals"`
	Sites    int `json:"sites"`
	// Build is a command that the tests may need first. NeedsBuild is set if they are known to import its
	// output.
	Build      []string `json:"build,omitempty"`
	NeedsBuild bool     `json:"needs_build,omitempty"`
}

// An Optional file is swept only when it is named.
type Optional struct {
	Language string `json:"language"`
	Path     string `json:"path"`
	Refusals int    `json:"refusals"`
}

func (s Survey) in(language string) []Project {
	return slices.DeleteFunc(slices.Clone(s.Projects), func(p Project) bool { return p.Language != language })
}

func (s Survey) totals() (refusals, sites int) {
	for _, p := range s.Projects {
		refusals, sites = refusals+p.Refusals, sites+p.Sites
	}
	return refusals, sites
}

// A Result records one run of init.
type Result struct {
	Format  string          `json:"format"`
	Valid   bool            `json:"valid"`
	Invalid *mutant.Invalid `json:"invalid,omitempty"`
	// Root is the config's root. Like the paths in Files, it is relative to where naysay runs.
	Root string `json:"root"`
	Survey
	Files []File `json:"files"`
	// Ratchet is set only with a workflow.
	Ratchet *Ratchet `json:"ratchet,omitempty"`
	Next    []Step   `json:"next"`
}

// NewResult returns an empty Result.
func NewResult() *Result {
	return &Result{
		Format: mutant.Format("init"), Files: []File{}, Next: []Step{},
		Survey: Survey{Projects: []Project{}, Optional: []Optional{}, LeftOut: []string{}},
	}
}

// A File is the config, the lock or the workflow, with what init did to it.
type File struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
}

// An Action is what init does with a file.
type Action string

// The actions.
const (
	Created  Action = "created"
	Replaced Action = "replaced"
	Kept     Action = "kept"
)

// Save creates, replaces or keeps the file at path, according to f.Action.
func (f File) Save(path string, content []byte) error {
	if f.Action == Kept {
		return nil
	}
	write := atomicfile.Create
	if f.Action == Replaced {
		write = atomicfile.Write
	}
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		if err = write(path, content); errors.Is(err, fs.ErrExist) {
			return f.Taken()
		}
	}
	if err != nil {
		return mutant.Invalidf(mutant.ToolFailed, "%s was not written: %v", f.Path, err).WithHint("check the path, its permissions and the free space")
	}
	return nil
}

// Taken returns the error for a file that exists and may not be replaced without --force.
func (f File) Taken() error {
	return usage.Errorf("%s exists already", f.Path).WithHint("edit it, or replace it with --force")
}
