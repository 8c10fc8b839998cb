package golang

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/lang/golang/ops"
)

const name = "go"

// Language is Go.
var Language = lang.Language{Name: name, Operators: ops.All(), Extensions: []string{".go"}, Open: openAll, BuildsDetectors: true}

// openAll opens the module or workspace that naysay runs in or, if there is none, the outermost ones below the root.
func openAll(ctx context.Context, options lang.Options) (opened lang.Opened, err error) {
	dirs := []string{options.Dir}
	if module, ok := moduleAround(options.Dir); !ok {
		dirs = modulesIn(options)
	} else if module != options.Dir && isOtherProject(options, module) {
		return opened, nil
	}
	// A pattern may name a nested module, which the go command would not list.
	for _, p := range options.Patterns {
		if module, ok := moduleAround(p.Path); ok && len(dirs) > 0 && module != options.Dir && fspath.Within(options.Dir, module) && !slices.Contains(dirs, module) {
			dirs = append(dirs, module)
		}
	}
	var subjects []*subject
	importPaths := map[string]bool{}
	for _, dir := range dirs {
		if slices.ContainsFunc(subjects, func(s *subject) bool { return s.hasModule(dir) }) {
			continue // it is a member of the workspace
		}
		var environ []string
		if slices.ContainsFunc(subjects, func(s *subject) bool { return s.tool.Env.GOWORK != "" && fspath.Within(s.tool.Root(), dir) }) {
			environ = []string{"GOWORK=off"} // the go command refuses a module that the workspace around it does not use
		}
		// Arguments that are another language's must not reach the go command.
		mine := options.Wants(name) && mayBeSelected(options, dir)
		s, err := open(ctx, options, dir, map[bool][]string{true: options.TestArgs}[mine], environ)
		if s != nil {
			for _, p := range s.packages {
				s.sharesImportPath, importPaths[p.ImportPath] = s.sharesImportPath || importPaths[p.ImportPath], true
			}
			subjects, opened.Subjects, opened.HasCode = append(subjects, s), append(opened.Subjects, s.export()), true
			opened.Matched, opened.Claimed = append(opened.Matched, s.matched...), append(opened.Claimed, s.matched...)
		}
		if err != nil {
			return opened, err
		}
		opened.TookTestArgs = opened.TookTestArgs || mine
	}
	return opened, nil
}

func moduleAround(dir string) (string, bool) {
	for ; !holdsModule(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return dir, filepath.IsAbs(os.Getenv("GOWORK"))
		}
	}
	return dir, true
}

// mayBeSelected reports whether the patterns could select code in the module at dir. A pattern may be an
// import path, so the answer is no only if each one is seen to hold another language's project, and no Go.
func mayBeSelected(options lang.Options, dir string) bool {
	return slices.ContainsFunc(options.Patterns, func(p *lang.Pattern) bool {
		if p.Default && fspath.Within(dir, p.Path) {
			return true
		}
		files := options.Files(p)
		return slices.ContainsFunc(files, isGo) || !options.MarksProject(files)
	})
}

// isOtherProject reports whether naysay runs in a project without Go, which only happens to lie in a module's folder.
func isOtherProject(options lang.Options, module string) bool {
	if slices.ContainsFunc(options.Patterns, func(p *lang.Pattern) bool { return !fspath.Within(options.Dir, p.Path) || !fspath.Exists(p.Path) }) {
		return false // the pattern points outside the folder, or may be an import path
	}
	files := options.Walk(options.Dir)
	return !slices.ContainsFunc(files, isGo) && (options.MarksProject(files) || !fspath.Within(options.Config.Root, module))
}

func isGo(path string) bool { return filepath.Ext(path) == ".go" }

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
