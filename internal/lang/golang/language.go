package golang

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/ops"
)

const name = "go"

// Language is Go.
var Language = lang.Language{Name: name, Operators: ops.All(), Extensions: []string{".go"}, Tested: true, Open: openAll}

// openAll opens the module or workspace that naysay runs in or, if there is none, the outermost ones below the root.
func openAll(ctx context.Context, options lang.Options) (subjects []lang.Subject, err error) {
	if !options.Runs(name) && !slices.ContainsFunc(options.Config.Detectors, func(d config.Detector) bool { return d.Build != "" }) {
		return nil, nil
	}
	dirs, args := []string{options.Dir}, options.TestArgs
	if module, ok := moduleAround(options.Dir); !ok {
		dirs = modulesIn(options)
	} else if module != options.Dir && standsApart(options, module) {
		return nil, nil
	}
	// A pattern may name another module within that one.
	for _, p := range options.Patterns {
		if module, ok := moduleAround(p.Path); ok && len(dirs) > 0 && module != options.Dir && fspath.Within(options.Dir, module) && !slices.Contains(dirs, module) {
			dirs = append(dirs, module)
		}
	}
	importPaths := map[string]bool{}
	for _, dir := range dirs {
		if slices.ContainsFunc(subjects, func(s lang.Subject) bool { return s.(*Subject).hasModule(dir) }) {
			continue // it is a member of the workspace
		}
		var environ []string
		if slices.ContainsFunc(subjects, func(s lang.Subject) bool { return s.(*Subject).Tool.Env.GOWORK != "" && fspath.Within(s.Root(), dir) }) {
			environ = []string{"GOWORK=off"} // the go command refuses a module that the workspace around it does not use
		}
		// Arguments that are another language's must not reach the go command.
		mine := options.Wants(name) && options.Concerns(dir, ".go")
		s, err := open(ctx, options, dir, map[bool][]string{true: args}[mine], environ)
		if s != nil {
			for _, p := range s.packages {
				s.namesake, importPaths[p.ImportPath] = s.namesake || importPaths[p.ImportPath], true
			}
			subjects, options.HasCode = append(subjects, s), true
		}
		if err != nil {
			return subjects, err
		}
		if mine {
			options.TakeTestArgs()
		}
	}
	return subjects, nil
}

func moduleAround(dir string) (string, bool) {
	for ; !holdsModule(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return dir, filepath.IsAbs(os.Getenv("GOWORK"))
		}
	}
	return dir, true
}

// standsApart reports whether naysay runs in a project without Go, which only happens to lie in a module's folder.
func standsApart(options lang.Options, module string) bool {
	has := func(extension string) bool {
		return slices.ContainsFunc(options.Walk(options.Dir), func(path string) bool { return filepath.Ext(path) == extension })
	}
	leaves := slices.ContainsFunc(options.Patterns, func(p *lang.Pattern) bool { return !fspath.Within(options.Dir, p.Path) || !fspath.Exists(p.Path) })
	return !leaves && !has(".go") && (has(".py") || !fspath.Within(options.Config.Root, module))
}

func holdsModule(dir string) bool {
	return fspath.Exists(filepath.Join(dir, "go.mod")) || fspath.Exists(filepath.Join(dir, "go.work"))
}

func modulesIn(options lang.Options) (dirs []string) {
	for _, path := range options.Walk(options.Config.Root) {
		if base := filepath.Base(path); (base == "go.mod" || base == "go.work") && !options.Ignored(path) {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	slices.Sort(dirs)
	all := slices.Compact(dirs)
	return slices.DeleteFunc(slices.Clone(all), func(dir string) bool {
		return slices.ContainsFunc(all, func(outer string) bool { return outer != dir && fspath.Within(outer, dir) })
	})
}
