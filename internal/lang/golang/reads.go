package golang

import (
	"bufio"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/workspace"
)

// reads holds the variables and files that the baseline's tests read, as logged by -test.testlogfile.
type reads struct {
	mu        sync.Mutex
	variables map[string]bool
	// paths has, for each path, the folders of the suites that read it.
	paths map[string][]string
}

// take adds the entries of the log of a run in a workspace, and deletes its file.
func (r *reads) take(log, suiteDir string, in workspace.Workspace) {
	file, err := os.Open(log)
	if err != nil {
		return
	}
	defer os.Remove(log)
	defer file.Close()
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.paths == nil {
		r.variables, r.paths = map[string]bool{}, map[string][]string{}
	}
	dir := suiteDir
	for lines := bufio.NewScanner(file); lines.Scan(); {
		switch action, name, _ := strings.Cut(lines.Text(), " "); action {
		case "getenv":
			r.variables[name] = true
		case "chdir":
			dir = in.Original(lang.Absolute(dir, name))
		case "open", "stat":
			if path := in.Original(lang.Absolute(dir, name)); !slices.Contains(r.paths[path], suiteDir) {
				r.paths[path] = append(r.paths[path], suiteDir)
			}
		}
	}
}

func (r *reads) opened(suiteDir, path string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Contains(r.paths[path], suiteDir)
}

// baselineReads returns the variables and paths that the baseline read. It leaves out
// temporary paths, and those of the toolchain, which its version stands for.
func (s *subject) baselineReads() (variables, paths []string) {
	s.reads.mu.Lock()
	defer s.reads.mu.Unlock()
	env := s.tool.Env
	for _, path := range slices.Sorted(maps.Keys(s.reads.paths)) {
		within := func(dir string) bool { return dir != "" && fspath.Within(dir, path) }
		// Also leave out the scratch folder's parents, such as /tmp: other programs change them all the time.
		if !slices.ContainsFunc([]string{string(s.Scratch), env.GOROOT, env.GOMODCACHE, env.GOCACHE}, within) && !fspath.Within(path, string(s.Scratch)) {
			paths = append(paths, path)
		}
	}
	variables = slices.Sorted(maps.Keys(s.reads.variables))
	// The tests get these two from naysay, not from its caller.
	return slices.DeleteFunc(variables, func(name string) bool { return name == "PWD" || name == "TMPDIR" }), paths
}
