package golang

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/mod/modfile"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/gotool"
)

// This file says what a verdict depends on, for the cache.

// inputs returns what the build reads, whether or not git knows of it.
func (s *subject) inputs(known func(path string) bool) lang.Inputs {
	var files, trees []string
	files = []string{s.tool.Env.GOENV}
	for _, p := range s.packages {
		for _, name := range slices.Concat(p.Sources(), p.Tests(), p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles) {
			files = append(files, filepath.Join(p.Dir, name))
		}
		if len(p.CgoFiles) > 0 {
			trees = append(trees, p.Dir)
		}
		// go test's log of opened files misses those read in init and TestMain, so also look for paths in the
		// tests' source.
		named, folders := s.namedByTests(p)
		files, trees = append(files, named...), append(trees, folders...)
	}
	for _, manifest := range s.manifests() {
		dir := filepath.Dir(manifest)
		files = append(files, manifest)
		for _, marker := range append(replacements(manifest), filepath.Join(dir, "vendor", "modules.txt")) {
			if fspath.Exists(marker) && !known(marker) {
				trees = append(trees, filepath.Dir(marker))
			}
		}
		if filepath.Base(manifest) == "go.mod" && !known(manifest) {
			trees = append(trees, dir)
		}
	}
	env := s.tool.Env
	return lang.Inputs{
		Settings: []string{env.GOVERSION, env.GOROOT, env.GOOS, env.GOARCH, env.GOFLAGS, env.GOWORK},
		Files:    slices.DeleteFunc(files, func(path string) bool { return !filepath.IsAbs(path) || known(path) }), Trees: trees,
	}
}

// manifests returns the go.work, if any, and each module's go.mod.
func (s *subject) manifests() (paths []string) {
	if filepath.IsAbs(s.tool.Env.GOWORK) {
		paths = append(paths, s.tool.Env.GOWORK)
	}
	for _, p := range s.packages {
		if p.Module != nil && !slices.Contains(paths, filepath.Join(p.Module.Dir, "go.mod")) {
			paths = append(paths, filepath.Join(p.Module.Dir, "go.mod"))
		}
	}
	return paths
}

// pathLiteral matches a string that could be a path, less any pattern at its end.
var pathLiteral = regexp.MustCompile(`"([\w./-]{2,200}?)(/[\w.-]*[*%][^"/]*)?"`)

// namedByTests returns the files and folders whose paths, relative to a package, appear as strings in its
// tests.
func (s *subject) namedByTests(p *gotool.Package) (files, folders []string) {
	names := map[string]bool{"testdata": true}
	for _, test := range p.Tests() {
		content, _ := os.ReadFile(filepath.Join(p.Dir, test))
		for _, match := range pathLiteral.FindAllSubmatch(content, -1) {
			names[string(match[1])] = true
		}
	}
	for name := range names {
		path := filepath.Join(p.Dir, name)
		switch info, err := os.Stat(path); {
		case err != nil:
		case info.Mode().IsRegular():
			files = append(files, path)
		case info.IsDir() && fspath.Within(s.tool.Root(), path) && !fspath.Within(path, p.Dir) && filepath.Base(path) != ".git":
			folders = append(folders, path)
		}
	}
	return files, folders
}

// replacements returns the go.mod of each folder that a go.mod or a go.work puts in a module's place.
func replacements(manifest string) []string {
	content, _ := os.ReadFile(manifest)
	var replaced []*modfile.Replace
	if work, err := modfile.ParseWork(manifest, content, nil); err == nil {
		replaced = work.Replace
	} else if module, err := modfile.Parse(manifest, content, nil); err == nil {
		replaced = module.Replace
	}
	var found []string
	for _, r := range replaced {
		if r.New.Version == "" {
			found = append(found, filepath.Join(lang.Absolute(filepath.Dir(manifest), r.New.Path), "go.mod"))
		}
	}
	return found
}
