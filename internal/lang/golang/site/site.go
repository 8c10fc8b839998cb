// Package site is what operators are written against: a typed syntax node,
// the questions that can be asked of it, and the edit that makes it a mutant.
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
	mutant.Operator
	// Find is called on each node that has the type of one of Nodes, and that
	// no operator of the family has claimed.
	Nodes []ast.Node
	Find  func(Node)
}

// A Family is operators that share their knowledge of the subject.
type Family struct {
	// Operators are in the order in which they run.
	Operators []*Operator
	// First names the operators that must run before the others, in order. It
	// matters only where one marks a node as handled that another would mutate.
	First []string
	// Study, if set, sees each package after its imports, in scope or not.
	Study func(*Package)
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

// A Subject is what all packages have in common.
type Subject struct {
	// Owns reports whether a package is part of the module or workspace.
	Owns func(importPath string) bool
	// Helpers are the refusal helpers that the config names, and Named those
	// of them that were seen.
	Helpers []string
	Named   sync.Map
	// Facts is the families' memory. Each uses key types of its own.
	Facts sync.Map
}

// A Package is a package of the subject, ready to be searched.
type Package struct {
	*source.Package
	Subject *Subject
	// Files has each file's root node.
	Files   []Node
	claimed map[ast.Node]bool
	memos   map[any]any
}

// NewPackage prepares p.
func NewPackage(subject *Subject, p *source.Package) *Package {
	pkg := &Package{Package: p, Subject: subject, claimed: map[ast.Node]bool{}, memos: map[any]any{}}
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

// An Edit is a mutant in both its forms, which must behave alike.
type Edit struct {
	Start, End  int
	Replacement string
	// Patches weave it in. Without any, the mutant gets a build of its own.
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
	// Context is the assignment whose result is checked there, if it stands
	// just before. It tells one "if err != nil" from the next.
	Context string
}

// Search runs a family over the package's files, less those that skip names.
func (p *Package) Search(family Family, skip func(*File) bool) {
	if family.Study != nil {
		family.Study(p)
	}
	for _, root := range p.Files {
		if skip(root.File) {
			continue
		}
		for _, op := range family.Operators {
			root.operator = op
			for n := range root.All(op.Nodes...) {
				if !n.Claimed() {
					op.Find(n)
				}
			}
		}
	}
	clear(p.claimed)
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

// Claim keeps the family's other operators off n, so that one check is one mutant.
func (n Node) Claim() { n.Package.claimed[n.Node()] = true }

// Claimed reports whether n was claimed.
func (n Node) Claimed() bool { return n.Package.claimed[n.Node()] }

// Memo computes the value for a key once, until Forget.
func Memo[T any](p *Package, key any, compute func() T) T {
	if _, ok := p.memos[key]; !ok {
		p.memos[key] = compute()
	}
	return p.memos[key].(T)
}

// Forget drops the memos, after a new fact has made them stale.
func (p *Package) Forget() { clear(p.memos) }
