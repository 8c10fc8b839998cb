package outline

import (
	"go/types"
	"maps"
	"slices"

	"github.com/naysay/naysay/internal/lang"
)

// A part is one of the three sets of files that a package's folder may have.
type part int

const (
	sources part = iota
	internalTests
	externalTests
)

// A scope is where a name is declared.
type scope struct {
	importPath string
	part       part
}

func (s scope) String() string { return s.importPath + []string{"", " (test)", "_test"}[s.part] }

// A reference is a name that may be declared in a scope.
type reference struct {
	scope
	name string
}

// references returns where to look for a name that code in a scope uses by itself.
func (s scope) references(name string) []reference {
	switch inSources, inTests := (reference{scope{s.importPath, sources}, name}), (reference{scope{s.importPath, internalTests}, name}); {
	case s.part == externalTests:
		return []reference{{s, name}}
	case s.part == internalTests, types.Universe.Lookup(name) != nil: // a test file can hide min from the sources
		return []reference{inSources, inTests}
	default:
		return []reference{inSources}
	}
}

// A node is a piece of code, with the names that it uses.
type node struct {
	own  string
	uses []reference

	// These are for finding the strongly connected components, by Tarjan's method. reach is the digest of the
	// node's component and of all that it leads to.
	index, low int
	reach      string
}

// A graph links names to their declarations.
type graph struct {
	declared map[reference][]*node
	stack    []*node
	visited  int
}

func newGraph(files []*File) *graph {
	g := &graph{declared: map[reference][]*node{}}
	aliases := map[string][]string{}
	for _, f := range files {
		aliases[f.scope.importPath] = append(aliases[f.scope.importPath], f.aliases...)
	}
	for _, f := range files {
		for _, name := range slices.Sorted(maps.Keys(f.named)) {
			at, nodes := reference{f.scope, name}, f.named[name]
			// A test file can give a method to one of the sources' types.
			if receiver, isMethod := cutMethod(name); isMethod {
				if at.name = receiver; at.part == internalTests {
					at.part = sources
				}
				// A method of an alias belongs to a type that code may know by another name.
				if slices.Contains(aliases[f.scope.importPath], receiver) {
					f.rest = append(f.rest, nodes...)
				}
			}
			g.declared[at] = append(g.declared[at], nodes...)
		}
	}
	return g
}

// digest covers a node, and all that it uses, directly or not.
func (g *graph) digest(n *node) string {
	if n.index == 0 {
		g.visit(n)
	}
	return lang.Digest(n.own, n.reach)
}

func (g *graph) visit(n *node) {
	g.visited++
	n.index, n.low = g.visited, g.visited
	bottom := len(g.stack)
	g.stack = append(g.stack, n)
	for _, used := range n.uses {
		for _, next := range g.declared[used] {
			if next.index == 0 {
				g.visit(next)
			}
			if next.reach == "" {
				n.low = min(n.low, next.low)
			}
		}
	}
	if n.low < n.index {
		return
	}
	component := g.stack[bottom:]
	var digests []string
	for _, member := range component {
		digests = append(digests, member.own)
		for _, used := range member.uses {
			for _, next := range g.declared[used] {
				digests = append(digests, next.reach) // it is still empty within the component
			}
		}
	}
	slices.Sort(digests)
	reach := lang.Digest(slices.Compact(digests))
	for _, member := range component {
		member.reach, member.uses = reach, nil
	}
	g.stack = g.stack[:bottom]
}
