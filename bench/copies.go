package main

import (
	"fmt"
	"regexp"
	"strings"
)

var moduleLine = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// replicate returns a module with the packages of t under each of copy1 to
// copyN. A copy imports only itself, so that nothing but the size changes.
func (t tree) replicate(n int) (tree, error) {
	module := moduleLine.FindSubmatch(t["go.mod"].data)
	if module == nil || t["go.work"].mode != 0 || t["vendor"].mode != 0 {
		return nil, fmt.Errorf("%w: -copies needs a single module with no vendor folder", errUsage)
	}
	imports := regexp.MustCompile(`("` + regexp.QuoteMeta(string(module[1])) + `)(["/])`)
	all := tree{".": t["."]}
	for i := range n {
		folder := fmt.Sprint("copy", i+1)
		for name, e := range t {
			switch {
			case name == "go.mod" || name == "go.sum":
				all[name] = e
				continue
			case isGoSource(name):
				e.data = imports.ReplaceAll(e.data, []byte("${1}/"+folder+"${2}"))
			}
			all[strings.TrimSuffix(folder+"/"+name, "/.")] = e
		}
	}
	return all, nil
}

// checkCopies refuses a sweep that did not find the same in each of n copies.
func checkCopies(mutants []mutant, n int) error {
	found := map[string]int{}
	for _, m := range mutants {
		folder, _, _ := strings.Cut(m.File, "/")
		found[folder]++
	}
	for i := range n {
		if folder := fmt.Sprint("copy", i+1); found[folder]*n != len(mutants) {
			return fmt.Errorf("the %d copies are not alike: %s has %d of the %d mutants", n, folder, found[folder], len(mutants))
		}
	}
	return nil
}
