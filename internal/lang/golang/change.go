package golang

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/gotool"
	"github.com/naysay/naysay/internal/scratch"
)

// Weakens says whose tests could catch less after a change to the file at
// path, which may be gone: those in the folder dir, or all, or none. A change
// to the code under test weakens none; its own lines are judged.
func (s *Subject) Weakens(path string) (dir string, all bool) {
	name, p := filepath.Base(path), s.built[path]
	inTestdata := slices.Contains(strings.Split(filepath.ToSlash(strings.TrimPrefix(path, s.Tool.Root())), "/"), "testdata")
	switch {
	case inTestdata:
		return "", true
	case strings.HasSuffix(name, "_test.go"):
		return filepath.Dir(path), false
	case p != nil:
		return "", s.supportsTests(p)
	case filepath.Ext(name) == ".go":
		return "", false // deleted, or not part of this build
	case isProse(path) || !scratch.Within(s.Tool.Root(), path):
		return "", s.mentions(path)
	}
	return "", true
}

// supportsTests reports whether p is there for tests only: assertions, fakes, fixtures.
func (s *Subject) supportsTests(p *gotool.Package) bool {
	tested := false
	for _, other := range s.packages {
		if slices.Contains(other.Imports, p.ImportPath) && !slices.Contains(other.Imports, "testing") {
			return false
		}
		tested = tested || other != p && slices.Contains(slices.Concat(other.TestImports, other.XTestImports), p.ImportPath)
	}
	return tested && (len(p.Tests()) == 0 || slices.Contains(p.Imports, "testing"))
}

// isProse reports whether a file is written for people or for other tools.
func isProse(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	stem, _, _ := strings.Cut(name, ".")
	return slices.Contains([]string{".md", ".rst", ".adoc"}, filepath.Ext(name)) ||
		slices.Contains([]string{"readme", "license", "notice", "changelog", "authors", "contributors", "codeowners", "naysay"}, stem) ||
		strings.HasPrefix(name, ".git") || strings.Contains(filepath.ToSlash(path), "/.github/")
}

// mentions reports whether the subject embeds a file, or any of its strings names it or its folder.
func (s *Subject) mentions(path string) bool {
	name, folder := filepath.Base(path), filepath.Base(filepath.Dir(path))
	words := []string{name + `"`, name + "`", "*" + filepath.Ext(name) + `"`}
	if !scratch.Within(filepath.Dir(path), s.Tool.Root()) {
		words = append(words, `"`+folder+`"`, `"`+folder+"/", "./"+folder+`"`, "./"+folder+"/")
	}
	for _, p := range s.packages {
		for _, embedded := range slices.Concat(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles) {
			if filepath.Join(p.Dir, embedded) == path {
				return true
			}
		}
		for _, source := range slices.Concat(p.Sources(), p.Tests()) {
			content, _ := os.ReadFile(filepath.Join(p.Dir, source))
			if slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(content, []byte(word)) }) {
				return true
			}
		}
	}
	return false
}
