// Package site is the toolkit that the operators for Go are written with. An [Operator] is given a
// [Node] of the typed syntax tree, asks questions about it, and adds an [Edit] for each mutant that it
// finds there. Package weave explains the two forms of an edit.
package site

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"sync"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/naysay/naysay/internal/lang/golang/source"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/mutant"
)

// An Operator finds one kind of mutant.
type Operator struct {
	// Name is "family.name", and Doc is the operator's help.
	Name, Doc string
	// Revision starts at 1. Raise it when the operator starts to find fewer sites.
	Revision int
	// Find is called on each node that has the type of one of Nodes, unless an earlier operator of the
	// family has marked the node as handled.
	Nodes []ast.Node
	Find  func(Node)
}

// A Family is a group of related operators, such as all of refusal.*.
type Family struct {
	// Operators are in the order in which they run.
	Operators []*Operator
	// First names the operators that must run before the others, in order. It
	// matters only where one marks a node as handled that another would mutate.
	First []string
	// Analyze, if set, is called on each package before the operators are, so that it can store Facts.
	// It sees every package of the subject, also those that are not mutated, each after the packages
	// that it imports.
	Analyze func(*Package)
}

// Add puts an operator in the family, and returns it. An operator's file calls
// it as the package is initialised: var _ = Family.Add(&site.Operator{…}).
func (f *Family) Add(op *Operator) *Operator {
	// One that is not in First has the index -1, which as a uint sorts last.
	rank := func(op *Operator) uint { return uint(slices.Index(f.First, op.Name)) }
	f.Operators = append(f.Operators, op)
	slices.SortStableFunc(f.Operators, func(a, b *Operator) int { return cmp.Compare(rank(a), rank(b)) })
	return op
}

// A Subject is the state that is shared by the searches of all packages.
type Subject struct {
	// Owns reports whether a package is part of the module or workspace.
	Owns func(importPath string) bool
	// Helpers are the refusal helpers that the config names. Named collects those of them that the
	// search came across.
	Helpers []string
	Named   sync.Map
	// Facts holds what a family has learned in one package and needs in others. Each family uses key
	// types of its own.
	Facts sync.Map
}

// A Package is a package of the subject, ready to be searched.
type Package struct {
	*source.Package
	Subject *Subject
	// Files has each file's root node.
	Files   []Node
	handled map[ast.Node]bool
	memos   map[any]any
}

// NewPackage indexes the syntax of p for searching.
func NewPackage(subject *Subject, p *source.Package) *Package {
	pkg := &Package{Package: p, Subject: subject, handled: map[ast.Node]bool{}, memos: map[any]any{}}
	for _, f := range p.Files {
		root, _ := inspector.New([]*ast.File{f.Syntax}).Root().FirstChild()
		pkg.Files = append(pkg.Files, Node{root, &File{File: f, Package: pkg}})
	}
	return pkg
}

// A File collects the sites of one source file.
type File struct {
	*source.File
	Package  *Package
	Sites    []Site
	operator *Operator
}

// An Edit is one mutant in two forms, which must behave alike. The plain form replaces the bytes from
// Start to End by Replacement.
type Edit struct {
	Start, End  int
	Replacement string
	// Patches are the woven form. A mutant without any is built on its own, which is slower.
	Patches []weave.Patch
}

// A Site is an edit, and where it stands.
type Site struct {
	Edit
	Operator string
	Function string
	Guard    Guard
	// CheckPos is the start of the check or the statement that the site is part of.
	CheckPos token.Pos
	// Context is the assignment just before the check, if the check tests its result. It goes into the
	// mutant's id, to tell one "if err != nil" from the next.
	Context string
	// Retired is set for a site that is found, for the sake of stored locks and exclusions, but not mutated.
	Retired bool
}

// Search runs a family over the package's files, except those for which skip returns true.
func (p *Package) Search(family Family, skip func(*File) bool) {
	if family.Analyze != nil {
		family.Analyze(p)
	}
	for _, root := range p.Files {
		if skip(root.File) {
			continue
		}
		for _, op := range family.Operators {
			root.operator = op
			for n := range root.All(op.Nodes...) {
				if !n.Handled() {
					op.Find(n)
				}
			}
		}
	}
	clear(p.handled)
}

// Add records a mutant at n.
func (n Node) Add(edit Edit) {
	s := Site{Edit: edit, Operator: n.operator.Name, Function: n.Declaration(), Guard: n.Guard()}
	check := n.statement()
	if s.Guard.Text != "" && mutant.Family(s.Operator) == mutant.RefusalFamily {
		for check.Node().Pos() != s.Guard.Pos {
			check = check.Up()
		}
	}
	s.CheckPos, s.Context = check.Node().Pos(), check.checkedAssignment()
	n.Sites = append(n.Sites, s)
}

// MarkHandled keeps the family's later operators from visiting n, so that one check yields one mutant.
func (n Node) MarkHandled() { n.Package.handled[n.Node()] = true }

// Handled reports whether MarkHandled was called on n.
func (n Node) Handled() bool { return n.Package.handled[n.Node()] }

// Memo returns the value that is cached for key, and computes it on first use.
func Memo[T any](p *Package, key any, compute func() T) T {
	if _, ok := p.memos[key]; !ok {
		p.memos[key] = compute()
	}
	return p.memos[key].(T)
}

// ClearMemos empties the cache of Memo. Call it when a new fact may have changed the answers.
func (p *Package) ClearMemos() { clear(p.memos) }
