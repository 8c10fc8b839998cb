package session

import (
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/session/population"
)

// checkChangeIsPresent refuses a change to source or tests that a sparse checkout leaves out. Such a change would
// otherwise pass as one with nothing to mutate.
func (s *Session) checkChangeIsPresent() error {
	p := s.Project
	var files []string
	for _, path := range s.change.LeftOut {
		if p.under(path) || p.names(path) {
			files = append(files, fspath.Relative(s.Dir, path))
		}
	}
	if len(files) == 0 {
		return nil
	}
	return population.NotCheckedOut(files, "the change touches source that this sparse checkout leaves out, so it cannot be judged")
}

// names reports whether a file of a kind that is swept only when named, is named: a shell script or an SQL file by a
// pattern or by "include", or any file by a [[rule]]. It goes by the path alone.
func (p *Project) names(path string) bool {
	covers := func(pattern *lang.Pattern) bool { return pattern.Covers(path) }
	if slices.Contains([]string{".sh", ".bash", ".ksh", ".sql"}, filepath.Ext(path)) && (slices.ContainsFunc(p.Include, covers) ||
		slices.ContainsFunc(p.Patterns, func(pattern *lang.Pattern) bool { return !pattern.Default && covers(pattern) })) {
		return true
	}
	return slices.ContainsFunc(p.Patterns, covers) && slices.ContainsFunc(p.Config.Rules, func(rule config.Rule) bool {
		return slices.ContainsFunc(rule.Files, func(glob string) bool { return lang.ParsePattern(p.Config.Root, glob).Names(path) })
	})
}
