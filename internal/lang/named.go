package lang

import (
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
)

// Named is most of a Subject for a language that has no tests of its own, and
// whose files are swept only when a pattern or the config names them.
type Named struct {
	Options
	Name string
	// Is reports whether a file, which may be gone, is in the language.
	// Picked says that it was named itself, and not for its folder.
	Is func(path string, picked bool) bool
	// InScope has the files to mutate.
	InScope []string
	Texts
}

// Select applies the patterns and the config's names, and reports whether any file is in scope.
func (n *Named) Select() bool {
	for _, p := range slices.Concat(n.Patterns, n.Include) {
		if slices.Contains(n.Patterns, p) && !n.naming(p) && !p.picks() {
			continue
		}
		for _, path := range n.Scope.Files(p) {
			if !n.Is(path, p.Path == path) {
				continue
			}
			p.Matched = p.Matched || slices.Contains(n.Include, p)
			if n.Covers(path) && (p.Names(path) || !n.Ignored(path)) {
				n.InScope = append(n.InScope, path)
			}
		}
	}
	n.InScope = slices.Compact(slices.Sorted(slices.Values(n.InScope)))
	for _, p := range n.Patterns {
		p.Matched = p.Matched || slices.ContainsFunc(n.InScope, func(path string) bool { return n.Takes(p, path) })
	}
	return len(n.InScope) > 0
}

// picks reports whether a pattern may name files themselves.
func (p *Pattern) picks() bool { return p.glob != "" || p.Root() == p.Path }

// naming reports whether a folder stands for this language's files: it does if it stands for nothing else.
func (n *Named) naming(p *Pattern) bool { return n.Only == n.Name || !p.Default && !p.Code }

// Takes reports whether a pattern lets in a file that the config names. With no pattern given, even a hidden one is in.
func (n *Named) Takes(p *Pattern, path string) bool {
	return p.Covers(path) || p.Default && fspath.Within(p.Path, path)
}

func (n *Named) Covers(path string) bool {
	included := slices.ContainsFunc(n.Include, func(p *Pattern) bool { return p.Covers(path) && n.Is(path, p.Path == path) })
	return n.Wants(n.Name) && slices.ContainsFunc(n.Patterns, func(p *Pattern) bool {
		return included && n.Takes(p, path) || p.Covers(path) && (p.Names(path) || n.naming(p)) && n.Is(path, p.Path == path)
	})
}

func (n *Named) Paths() (paths []string) {
	for _, p := range n.Patterns {
		if slices.ContainsFunc(n.InScope, func(path string) bool { return n.Takes(p, path) }) {
			paths = append(paths, p.Root())
		}
	}
	return paths
}

func (n *Named) Role(path string) Role {
	if n.Covers(path) {
		return Code
	}
	return Foreign
}

// Weakens leaves the answer to whatever runs the tests.
func (n *Named) Weakens(string) ([]string, bool) { return nil, false }

func (n *Named) Whole() bool {
	return !slices.ContainsFunc(n.Patterns, func(p *Pattern) bool { return !p.Default })
}

func (n *Named) Language() string                   { return n.Name }
func (n *Named) Root() string                       { return n.Config.Root }
func (n *Named) Describe(*mutant.Scope) string      { return "" }
func (n *Named) Dormant(string) bool                { return false }
func (n *Named) Inputs(func(string) bool) Inputs    { return Inputs{Files: n.InScope} }
func (n *Named) Reads() (variables, paths []string) { return nil, nil }
func (n *Named) Close()                             {}

// Found turns what a finder says into mutants.
func (n *Named) Found(sources []Source, err error) (*Found, error) {
	return n.Record(n.Options, n.Name, sources, err)
}
