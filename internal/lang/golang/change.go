package golang

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
)

// weakens says which tests could catch less after a change to a file, which may have been deleted: those in
// some folders, or all. A change to the code under test weakens none, since the mutants on its changed
// lines are tried anyway.
func (s *subject) weakens(path string) (dirs []string, all bool) {
	dir, name := filepath.Dir(path), filepath.Base(path)
	own := slices.IndexFunc(s.packages, func(p *gotool.Package) bool { return p.Dir == dir })
	folders := strings.Split(filepath.ToSlash(strings.TrimPrefix(dir, s.tool.Root())), "/")
	switch {
	case slices.Contains(folders, "testdata") || slices.Contains(folders, "vendor"):
		return nil, true
	case strings.HasSuffix(name, "_test.go"):
		return []string{dir}, false
	case filepath.Ext(name) == ".go" && own >= 0:
		return s.helpedBy(s.packages[own]), false
	case s.inReplacement(path) && !lang.IsProse(path):
		return nil, true
	case filepath.Ext(name) == ".go":
		return nil, false // its package is gone, or not part of this build
	case lang.IsProse(path) || !fspath.Within(s.tool.Root(), path):
		return nil, s.mentions(path)
	}
	return nil, true
}

// helpedBy returns the folders whose tests import p although their code does not, so that p may hold test
// helpers or fixtures. It returns none if a command imports p, which shows that p is code under test.
func (s *subject) helpedBy(p *gotool.Package) (dirs []string) {
	for _, other := range s.packages {
		used := s.imported([]string{other.ImportPath})[p.ImportPath]
		if used && other.Name == "main" && !slices.Contains(p.Imports, "testing") {
			return nil
		}
		if !used && s.imported(slices.Concat(other.TestImports, other.XTestImports))[p.ImportPath] {
			dirs = append(dirs, other.Dir)
		}
	}
	return dirs
}

func (s *subject) inReplacement(path string) bool {
	own := s.manifests()
	return slices.ContainsFunc(own, func(manifest string) bool {
		return slices.ContainsFunc(replacements(manifest), func(other string) bool {
			return !slices.Contains(own, other) && fspath.Within(filepath.Dir(other), path)
		})
	})
}

var importPaths = regexp.MustCompile(`"\w+(\.\w+)+/[^"\n]*"`)

// mentions reports whether the subject embeds a file, or any of its strings names it or its folder.
func (s *subject) mentions(path string) bool {
	name, folder := filepath.Base(path), filepath.Base(filepath.Dir(path))
	words := []string{name + `"`, name + "`", "*" + filepath.Ext(name) + `"`}
	if !fspath.Within(filepath.Dir(path), s.tool.Root()) {
		words = append(words, `"`+folder+`"`, `"`+folder+"/", "/"+folder+`"`, "/"+folder+"/")
	}
	for _, p := range s.packages {
		for _, embedded := range slices.Concat(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles) {
			if filepath.Join(p.Dir, embedded) == path {
				return true
			}
		}
		for _, source := range slices.Concat(p.Sources(), p.Tests()) {
			content, _ := os.ReadFile(filepath.Join(p.Dir, source))
			content = importPaths.ReplaceAll(content, nil)
			if slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(content, []byte(word)) }) {
				return true
			}
		}
	}
	return false
}
