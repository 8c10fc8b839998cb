package session

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/session/cache"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// inputs returns what a project's verdicts depend on, given the sorted files that git knows of.
func (p *Project) inputs(known []string) (all cache.Inputs, ok bool) {
	all = cache.Inputs{Files: append(slices.Clip(known), filepath.Join(p.Config.Root, config.FileName)), Environ: os.Environ()}
	mirror := false
	for _, subject := range p.Subjects {
		if subject.Inputs == nil {
			continue
		}
		own := subject.Inputs(func(path string) bool {
			_, found := slices.BinarySearch(known, path)
			return found
		})
		all.Settings, all.Files, all.Trees = append(all.Settings, own.Settings...), append(all.Files, own.Files...), append(all.Trees, own.Trees...)
		mirror = mirror || own.Mirror
	}
	for _, d := range p.Config.Detectors {
		if len(d.Command) == 0 {
			continue
		}
		mirror = true
		if program, err := detector.Resolve(d.Command[0], p.Config.Root, nil); err == nil {
			all.Files = append(all.Files, program)
		}
	}
	if mirror {
		snapshot, err := scratch.Snap(lang.RootOf(p.Config, p.Subjects), scratch.Choices{Omit: []string{string(p.Scratch), p.Cache}})
		if err != nil || snapshot.Partial() {
			return all, false
		}
		all.Files = append(all.Files, snapshot.Files()...)
	}
	return all, true
}
