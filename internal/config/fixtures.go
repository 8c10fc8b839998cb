package config

import (
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/glob"
)

// IsFixture reports whether a file is an input of a detector, or lies inside one. The file need not exist.
// Its extension is no guide: a fixture may look like documentation or like source code.
func (c *Config) IsFixture(path string) bool {
	covers := func(pattern string) bool { return glob.Covers(pattern, fspath.Relative(c.Root, path)) }
	return slices.ContainsFunc(c.Detectors, func(d Detector) bool { return slices.ContainsFunc(slices.Concat(d.Inputs, d.Valid), covers) })
}

// Commands returns the kinds of the detectors that have the file at path as an argument of their command.
func (c *Config) Commands(path string) (kinds []Kind) {
	names := func(argument string) bool { return filepath.Join(c.Root, argument) == path }
	for _, d := range c.Detectors {
		if slices.ContainsFunc(d.Command, names) {
			kinds = append(kinds, d.Kind)
		}
	}
	return kinds
}
