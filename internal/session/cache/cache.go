package cache

import (
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/trial"
)

// A Project says what is being swept, and how.
type Project struct {
	// Root is the folder that mirrors copy. WorkTree is the same folder in the user's checkout: they differ for
	// a copy of a merge base.
	Root, WorkTree string
	// Scratch is naysay's temporary folder.
	Scratch string
	// Inputs has those of each subject, and the sweep's own settings.
	Inputs []lang.Inputs
	// Environ holds NAME=value.
	Environ []string
	// Since is when the sweep began. What has changed after that may not be what the tests saw.
	Since time.Time
}

// A Cache serves one round of a sweep. Its methods may be called from many goroutines.
type Cache struct {
	// Units is for the stage to fill in.
	Units *lang.Units
	store Store

	mu    sync.Mutex // guards what follows
	world *world
	// facts is the table that footprints refer to, and numbers its index.
	facts   []fact
	numbers map[fact]int
	// common is part of every footprint. used has all the facts that this round's verdicts may rest on.
	common, used trial.Footprint
	// byPath has the facts about each path that a workspace's processes have named, and byBox all that a box has read.
	byPath map[reading]pathFacts
	byBox  map[*sandbox.Box]trial.Footprint
	history
}

// Open returns the cache of a project. It fails if the inputs cannot be read, or are too large.
func Open(store Store, p Project) (*Cache, error) {
	c := &Cache{
		Units: &lang.Units{}, store: store, facts: []fact{unknown}, numbers: map[fact]int{unknown: 0},
		byPath: map[reading]pathFacts{}, byBox: map[*sandbox.Box]trial.Footprint{},
	}
	c.Units.OnBuild = c.traceBuild
	var err error
	c.world, err = newWorld(p, c.Units)
	return c, err
}

// number returns the number of the fact that holds about a name now.
func (c *Cache) number(n name) int {
	f := fact{n, c.world.valueOf(n)}
	if f.Value == "" {
		f = unknown
	}
	if _, known := c.numbers[f]; !known {
		c.numbers[f], c.facts = len(c.facts), append(c.facts, f)
	}
	return c.numbers[f]
}

var declaredName = regexp.MustCompile(`(?m)^(module\s+\S+|\s*"name"\s*:\s*"[^"]*"|name\s*=.*)`)

// projectName tells projects apart, wherever they are checked out. Two of one name only share a file.
func projectName(root string) string {
	for _, path := range []string{"go.mod", "package.json", "pyproject.toml", "setup.cfg"} {
		if content, _ := os.ReadFile(filepath.Join(root, path)); declaredName.Match(content) {
			return string(declaredName.Find(content))
		}
	}
	return ""
}
