package golang

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
)

// A pattern is a file, a folder or an import path, in which "..." stands for anything.
type pattern struct {
	// path is the pattern as an absolute path with forward slashes.
	path   string
	regexp *regexp.Regexp
}

func (s *subject) parsePattern(text string) pattern {
	path := filepath.Join(s.Dir, text)
	if filepath.IsAbs(text) {
		path = filepath.Clean(text)
		fixed := strings.TrimSuffix(path, string(filepath.Separator)+"...")
		if real, err := filepath.EvalSymlinks(fixed); err == nil {
			path = real + path[len(fixed):]
		}
	} else if module := s.moduleOf(text); module != nil && !fspath.Exists(strings.TrimSuffix(path, "...")) {
		path = filepath.Join(module.Dir, strings.TrimPrefix(text, module.Path))
	}
	path = filepath.ToSlash(path)
	expr := regexp.QuoteMeta(path)
	if tree, ok := strings.CutSuffix(expr, `/\.\.\.`); ok {
		expr = tree + "(/.*)?"
	}
	return pattern{path, regexp.MustCompile("(?s)^" + strings.ToValidUTF8(strings.ReplaceAll(expr, `\.\.\.`, ".*"), ".") + "$")}
}

// moduleOf returns the module with the longest path that an import path starts with.
func (s *subject) moduleOf(importPath string) (found *gotool.Module) {
	for _, p := range s.packages {
		if m := p.Module; m != nil && strings.HasPrefix(importPath+"/", m.Path+"/") && (found == nil || len(m.Path) > len(found.Path)) {
			found = m
		}
	}
	return found
}

func (p pattern) matches(file string) bool {
	return p.path == filepath.ToSlash(file) || p.regexp.MatchString(filepath.ToSlash(filepath.Dir(file)))
}

func (s *subject) matches(file string) bool {
	return slices.ContainsFunc(s.patterns, func(p pattern) bool { return p.matches(file) })
}

// paths returns the patterns as absolute paths.
func (s *subject) paths() []string {
	var paths []string
	for _, p := range s.patterns {
		paths = append(paths, filepath.FromSlash(p.path))
	}
	return paths
}

// applyPatterns sets the scope.
func (s *subject) applyPatterns() error {
	inScope := map[*gotool.Package]bool{}
	for _, given := range s.Patterns {
		if !s.Wants(name) {
			break
		}
		p, matched := s.parsePattern(given.Text), false
		for path, pkg := range s.built {
			if p.matches(path) {
				matched, inScope[pkg] = true, true
			}
		}
		if matched {
			s.matched = append(s.matched, given)
		}
		for _, pkg := range s.packages {
			// A package that cannot even be listed must not drop out quietly.
			if pkg.Error != nil && len(pkg.Sources()) == 0 && p.matches(filepath.Join(pkg.Dir, "x.go")) {
				return gotool.BuildFailed(pkg.ImportPath+" does not build", strings.TrimSpace(pkg.Error.Pos+" "+pkg.Error.Err))
			}
		}
		s.patterns = append(s.patterns, p)
	}
	for _, pkg := range s.packages {
		if inScope[pkg] {
			s.scope = append(s.scope, pkg)
		}
	}
	return nil
}
