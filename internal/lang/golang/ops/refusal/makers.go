package refusal

import (
	"go/ast"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// A maker is a function of the subject that always returns an error. The
// refusal is then its caller's, and its own return is only how that is worded.

type (
	// makerKey holds a declared function's full name, or a closure's variable.
	makerKey struct{ function any }
	// unsetKey marks a global error that may be nil after init, and so is no sentinel.
	unsetKey struct{ variable types.Object }
)

// identity names a function in a way that holds across packages and instances.
func identity(function types.Object) any {
	if name := site.FullName(function); name != "" {
		return name
	}
	return function
}

func isMaker(n site.Node, callee types.Object) bool {
	_, ok := n.Package.Subject.Facts.Load(makerKey{identity(callee)})
	return ok
}

var constructorWords = catalog.Go("refusal.constructors")

func studyMakers(p *site.Package) {
	learn := func(fn site.Function) bool {
		if !alwaysFails(fn) {
			return false
		}
		p.Subject.Facts.Store(makerKey{identity(fn.Object)}, true)
		return true
	}
	markUnset(p)
	makers := untilSettled(p, learn)
	// An init may make a sentinel with a maker, and another maker return it.
	if markSetByInit(p) {
		makers = untilSettled(p, learn)
	}
	for _, fn := range makers {
		results := fn.Signature.Results()
		constructs := results.Len() == 1 && (constructorWords.In(fn.Name) || !types.IsInterface(results.At(0).Type()))
		if !constructs && !onlyCalled(fn, func(site.Node) bool { return true }) {
			continue
		}
		for n := range inside(fn, assignStmt, returnStmt) {
			n.Claim()
		}
	}
}

func markUnset(p *site.Package) {
	for _, root := range p.Files {
		for n := range root.All((*ast.ValueSpec)(nil)) {
			spec := n.Node().(*ast.ValueSpec)
			for _, name := range spec.Names {
				if variable := n.ObjectOf(name); len(spec.Values) < len(spec.Names) && site.IsGlobal(variable) && carries(variable.Type()) {
					p.Subject.Facts.Store(unsetKey{variable}, true)
				}
			}
		}
	}
}

// markSetByInit finds the sentinels that get their value in an init, and reports whether there are any.
func markSetByInit(p *site.Package) (some bool) {
	for _, root := range p.Files {
		for n := range root.All(assignStmt) {
			assign := n.Node().(*ast.AssignStmt)
			if n.Function().Name != "init" || n.Guarded() {
				continue
			}
			for i, value := range assign.Rhs {
				if originOf(n, value, 0, n.TypeOf(assign.Lhs[i])) == made {
					_, was := p.Subject.Facts.LoadAndDelete(unsetKey{n.ObjectOf(assign.Lhs[i])})
					some = some || was
				}
			}
		}
	}
	p.Forget()
	return some
}

func alwaysFails(fn site.Function) (fails bool) {
	for n := range inside(fn, returnStmt, (*ast.ForStmt)(nil)) {
		if loop, ok := n.Node().(*ast.ForStmt); ok {
			if loop.Cond == nil {
				return false // it serves until something goes wrong, and its checks are its own
			}
		} else if fails = neverNil(n); !fails {
			return false
		}
	}
	return fails
}

// neverNil reports whether the return statement n surely yields an error. One
// that was checked may not be: if n > 0 || err != nil { return n, err }.
func neverNil(n site.Node) bool {
	r := returnedBy(n)
	if r.origin != passed || r.expr == nil {
		return r.origin == made
	}
	if check, ok := n.Up().Up().Node().(*ast.IfStmt); ok {
		t := tracer{name: n.Text(r.expr)}
		if isNil, known := t.implies(n, check.Cond, n.Up().Edge() == edge.IfStmt_Body); known {
			return !isNil
		}
	}
	return site.IsError(n.TypeOf(r.expr)) && !types.IsInterface(n.TypeOf(r.expr)) || bareOrigin(n, ast.Unparen(r.expr)) == made
}

// untilSettled offers learn each function with a name until it accepts no
// more, since one may build on another. It returns those accepted.
func untilSettled(p *site.Package, learn func(site.Function) bool) (accepted []site.Function) {
	var open []site.Function
	for _, root := range p.Files {
		for n := range root.All((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
			if fn := n.Function(); fn.Object != nil && fn.Body != nil {
				open = append(open, fn)
			}
		}
	}
	for before := -1; len(accepted) > before; p.Forget() {
		before = len(accepted)
		open = slices.DeleteFunc(open, func(fn site.Function) bool {
			if !learn(fn) {
				return false
			}
			accepted = append(accepted, fn)
			return true
		})
	}
	return accepted
}

type usesKey struct{}

// onlyCalled reports whether every use of fn, and there is one, is a call in
// this package that fits. Only then do its callers' sites cover for its own.
func onlyCalled(fn site.Function, fits func(call site.Node) bool) bool {
	p := fn.Package
	uses := site.Memo(p, usesKey{}, func() map[any][]site.Node {
		all := map[any][]site.Node{}
		for _, root := range p.Files {
			for n := range root.All((*ast.Ident)(nil)) {
				if object := p.Info.Uses[n.Node().(*ast.Ident)]; object != nil && object.Pkg() == p.Types {
					if _, callable := object.Type().(*types.Signature); callable {
						all[identity(object)] = append(all[identity(object)], n)
					}
				}
			}
		}
		return all
	})[identity(fn.Object)]
	return len(uses) > 0 && !fn.Object.Exported() && !slices.ContainsFunc(uses, func(n site.Node) bool {
		for n.Edge() == edge.SelectorExpr_Sel || n.Edge() == edge.IndexExpr_X || n.Edge() == edge.IndexListExpr_X {
			n = n.Up()
		}
		return n.Edge() != edge.CallExpr_Fun || !fits(n.Up())
	})
}

// inside yields the nodes of fn that have the given types, less those of its closures.
func inside(fn site.Function, types ...ast.Node) iter.Seq[site.Node] {
	return func(yield func(site.Node) bool) {
		for n := range fn.All(types...) {
			if n.Function().Body == fn.Body && !yield(n) {
				return
			}
		}
	}
}
