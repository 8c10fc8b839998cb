package config

import (
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/glob"
)

// IsFixture reports whether a file, which may be gone, is a detector's input or part of one.
// Its name does not tell: a fixture may look like prose, or like source.
func (c *Config) IsFixture(path string) bool {
	covers := func(pattern string) bool { return glob.Covers(pattern, fspath.Relative(c.Root, path)) }
	return slices.ContainsFunc(c.Detectors, func(d Detector) bool { return slices.ContainsFunc(slices.Concat(d.Inputs, d.Valid), covers) })
}

// Commands returns the kinds of the detectors whose command names a file.
func (c *Config) Commands(path string) (kinds []Kind) {
	names := func(argument string) bool { return filepath.Join(c.Root, argument) == path }
	for _, d := range c.Detectors {
		if slices.ContainsFunc(d.Command, names) {
			kinds = append(kinds, d.Kind)
		}
	}
	return kinds
}
