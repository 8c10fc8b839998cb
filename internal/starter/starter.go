// Package starter writes what a project starts with: a naysay.toml, and a
// workflow that gates its pull requests. Both are made from a Survey.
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

// A Survey is what a project holds. Its paths start at the config's root, and have forward slashes.
type Survey struct {
	// Projects are what a sweep takes in.
	Projects []Project `json:"projects"`
	// Optional has the shell scripts and SQL files with a refusal that it leaves alone.
	Optional []Optional `json:"optional"`
	// LeftOut says what other source was passed over, and why.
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
	// Refusals are among the Sites of all operators.
	Refusals int `json:"refusals"`
	Sites    int `json:"sites"`
	// Build is a step that the tests may need, and NeedsBuild is set if they are seen to.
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
	// Root is the config's. Like the Files, it is as seen from where naysay runs.
	Root string `json:"root"`
	Survey
	Files []File `json:"files"`
	Next  []Step `json:"next"`
}

// NewResult returns one in which nothing has been found or written.
func NewResult() *Result {
	return &Result{
		Format: mutant.Format("init"), Files: []File{}, Next: []Step{},
		Survey: Survey{Projects: []Project{}, Optional: []Optional{}, LeftOut: []string{}},
	}
}

// A File is the config or the workflow, and what became of it.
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

// Save does to the file at path what f says.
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

// Taken is the refusal to replace a file unasked.
func (f File) Taken() error {
	return usage.Errorf("%s exists already", f.Path).WithHint("edit it, or replace it with --force")
}
