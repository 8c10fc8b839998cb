package change

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
)

// Stricter returns the change's own config, with the merge base's minimum, floors, helpers, includes and
// rules wherever those ask for more. It also lists what the change lowers. stillMatches reports whether a
// rule finds sites in the work tree. Operators are left to the caller, which knows them.
func (b *Base) Stricter(own *config.Config, stillMatches func(config.Rule) bool) (*config.Config, []mutant.Loosening) {
	s := &stricter{Base: b, own: own, merged: *own}
	s.minimums()
	s.sites(stillMatches)
	s.tests()
	return &s.merged, s.lowered
}

// StillApplies ends the description of a setting that is lowered only for later changes.
const StillApplies = "; the merge base's setting still applies to this change"

type stricter struct {
	*Base
	own     *config.Config
	merged  config.Config
	lowered []mutant.Loosening
}

func (s *stricter) notef(format string, args ...any) {
	s.lowered = append(s.lowered, mutant.Loosenf(mutant.SettingLowered, format, args...))
}

// fromRoot turns a path in the merge base's config into one for today's.
func (s *stricter) fromRoot(path string) string {
	return fspath.Relative(s.own.Root, s.InWorkTree(filepath.Join(s.Config.Root, path)))
}

func (s *stricter) minimums() {
	if before, now := *cmp.Or(s.Config.Sweep.MinScore, new(1.0)), *cmp.Or(s.own.Sweep.MinScore, new(1.0)); now < before {
		s.merged.Sweep.MinScore = &before
		s.notef("min_score goes from %s to %s"+StillApplies, mutant.Percent(before), mutant.Percent(now))
	}
	s.merged.Floors = slices.Clone(s.own.Floors)
	for _, floor := range s.Config.Floors {
		old := filepath.Join(s.Config.Root, floor.Path)
		if floor.Path = s.fromRoot(floor.Path); fspath.Within(old, s.InCopy(s.own.Root)) {
			floor.Path = "."
		}
		if fspath.Exists(filepath.Join(s.own.Root, floor.Path)) {
			s.keepFloor(floor)
		}
		// A file does not escape its floor by a move.
		for _, c := range s.diff.Changes {
			if moved := fspath.Relative(s.own.Root, c.New); c.Old != "" && c.New != "" && fspath.Within(old, s.Old(c)) && !floor.Covers(moved) &&
				!slices.ContainsFunc(s.own.Floors, func(f config.Floor) bool { return f.Covers(moved) && f.MinScore >= floor.MinScore }) {
				s.keepFloor(config.Floor{Path: moved, MinScore: floor.MinScore})
			}
		}
	}
}

func (s *stricter) keepFloor(floor config.Floor) {
	switch i := slices.IndexFunc(s.merged.Floors, func(f config.Floor) bool { return f.Path == floor.Path }); {
	case i < 0:
		s.merged.Floors = append(s.merged.Floors, floor)
		s.notef("%s loses its floor of %s"+StillApplies, floor.Path, mutant.Percent(floor.MinScore))
	case s.merged.Floors[i].MinScore < floor.MinScore:
		s.notef("the floor of %s goes from %s to %s"+StillApplies, floor.Path, mutant.Percent(floor.MinScore), mutant.Percent(s.merged.Floors[i].MinScore))
		s.merged.Floors[i].MinScore = floor.MinScore
	}
}

// sites keeps the settings by which sites are found.
func (s *stricter) sites(stillMatches func(config.Rule) bool) {
	for _, helper := range s.Config.Sweep.Helpers {
		if !slices.Contains(s.own.Sweep.Helpers, helper) {
			s.merged.Sweep.Helpers = append(slices.Clip(s.merged.Sweep.Helpers), helper)
			s.notef("helpers loses %q"+StillApplies, helper)
		}
	}
	for _, pattern := range s.Config.Sweep.Include {
		pattern = s.fromRoot(pattern)
		gone := !strings.ContainsAny(pattern, "*?[{") && !fspath.Exists(filepath.Join(s.own.Root, pattern))
		if !gone && !slices.ContainsFunc(s.own.Sweep.Include, func(own string) bool { return path.Clean(own) == pattern }) {
			s.merged.Sweep.Include = append(slices.Clip(s.merged.Sweep.Include), pattern)
			s.notef("include loses %q"+StillApplies, pattern)
		}
	}
	for _, rule := range s.Config.Rules {
		files, changed := rule.Files, false
		for _, glob := range files {
			rule.Files = []string{s.fromRoot(glob)}
			kept := slices.ContainsFunc(s.own.Rules, func(own config.Rule) bool {
				return own.Match.String() == rule.Match.String() && own.Replace == rule.Replace && slices.Contains(own.Files, rule.Files[0])
			})
			if changed = changed || !kept; !kept && stillMatches(rule) {
				s.merged.Rules = append(slices.Clip(s.merged.Rules), rule)
			}
		}
		if changed {
			s.notef("the rule %q is changed or removed"+StillApplies, rule.Name)
		}
	}
}

// tests lists the settings by which fewer tests may run. Those apply at once, and whatever that loses fails the change.
func (s *stricter) tests() {
	before, now := s.Config, s.own
	if now.Sweep.Skip != "" && now.Sweep.Skip != before.Sweep.Skip {
		s.notef("skip goes from %q to %q", before.Sweep.Skip, now.Sweep.Skip)
	}
	if now.Sweep.OwnTests && !before.Sweep.OwnTests {
		s.notef("own_tests is turned on")
	}
	arguments := func(c *config.Config) []string {
		return slices.Concat(c.Sweep.TestArgs, c.Python.TestArgs, c.JavaScript.TestArgs)
	}
	if !slices.Equal(arguments(before), arguments(now)) {
		s.notef("test_args goes from %q to %q", arguments(before), arguments(now))
	}
	for _, d := range before.Detectors {
		if !slices.ContainsFunc(now.Detectors, func(own config.Detector) bool { return own.Name == d.Name }) && (len(d.Command) > 0 || len(now.Detectors) > 0) {
			s.notef("the detector %q is removed", d.Name)
		}
	}
	// A run that is stopped at a limit counts as a catch, so a lower limit is the looser one.
	if now.Sweep.Timeout != 0 && now.Sweep.Timeout < cmp.Or(before.Sweep.Timeout, time.Minute) {
		s.merged.Sweep.Timeout = before.Sweep.Timeout
		s.notef("timeout is lowered to %v"+StillApplies, now.Sweep.Timeout)
	}
	if now.Sweep.MaxMemory != 0 && now.Sweep.MaxMemory < cmp.Or(before.Sweep.MaxMemory, 2<<30) {
		s.merged.Sweep.MaxMemory = before.Sweep.MaxMemory
		s.notef("max_memory is lowered to %d MiB"+StillApplies, now.Sweep.MaxMemory>>20)
	}
}
