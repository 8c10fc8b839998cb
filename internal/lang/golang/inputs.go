package golang

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/sandbox/policy"
)

// This file says what a verdict depends on, for the cache.

// compiledExtensions are those of the other files that go into a package.
var compiledExtensions = strings.Fields(".s .S .sx .c .h .cc .cpp .cxx .hh .hpp .hxx .m .f .F .for .f90 .swig .swigcxx .syso .pgo")

// inputs returns what the build reads.
func (s *subject) inputs() lang.Inputs {
	env := s.tool.Env
	in := lang.Inputs{Settings: []string{env.GOVERSION, env.GOROOT, env.GOOS, env.GOARCH, env.GOFLAGS, env.GOWORK}}
	if filepath.IsAbs(env.GOENV) {
		in.Files = []string{env.GOENV}
	}
	for _, p := range s.packages {
		in.Code = append(in.Code, pathsOf(p, slices.Concat(p.Sources(), p.Tests()))...)
		in.Files = append(in.Files, pathsOf(p, slices.Concat(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles))...)
		entries, _ := os.ReadDir(p.Dir)
		for _, entry := range entries {
			if slices.Contains(compiledExtensions, filepath.Ext(entry.Name())) {
				in.Files = append(in.Files, filepath.Join(p.Dir, entry.Name()))
			}
		}
		if len(p.CgoFiles) > 0 {
			in.Trees = append(in.Trees, s.tool.Root()) // C may include a file from anywhere
		}
	}
	for _, p := range s.unlisted {
		in.Trees = append(in.Trees, p.Dir)
	}
	for _, manifest := range s.manifests() {
		in.Files = append(in.Files, manifest)
		for _, marker := range append(replacements(manifest), filepath.Join(filepath.Dir(manifest), "vendor", "modules.txt")) {
			if fspath.Exists(marker) && !s.hasModule(filepath.Dir(marker)) {
				in.Trees = append(in.Trees, filepath.Dir(marker))
			}
		}
	}
	settings, _ := os.UserConfigDir()
	own := slices.DeleteFunc([]string{env.GOROOT, env.GOMODCACHE, env.GOCACHE, filepath.Join(settings, "go", "telemetry")}, func(dir string) bool { return !filepath.IsAbs(dir) })
	in.Ignores = policy.Paths(own).Hold
	in.Trees = slices.Compact(slices.Sorted(slices.Values(in.Trees)))
	return in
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
