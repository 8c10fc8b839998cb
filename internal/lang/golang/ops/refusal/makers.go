package refusal

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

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

var constructorWords = site.NewVocabulary("new err error errorf wrap wrapf")

func studyMakers(p *site.Package) {
	markUnset(p)
	makers := untilSettled(p, func(fn site.Function) bool {
		if !alwaysFails(fn) {
			return false
		}
		p.Subject.Facts.Store(makerKey{identity(fn.Object)}, true)
		return true
	})
	for _, fn := range makers {
		results := fn.Signature.Results()
		constructs := results.Len() == 1 && (constructorWords.In(fn.Name) || !types.IsInterface(results.At(0).Type()))
		if constructs || onlyCalled(fn, func(site.Node) bool { return true }) {
			claimInterior(fn)
		}
	}
}

func markUnset(p *site.Package) {
	for _, root := range p.Files {
		for n := range root.All((*ast.ValueSpec)(nil)) {
			spec := n.Node().(*ast.ValueSpec)
			for _, name := range spec.Names {
				if variable, ok := n.ObjectOf(name).(*types.Var); ok && len(spec.Values) == 0 && site.IsGlobal(variable) && carries(variable.Type()) {
					p.Subject.Facts.Store(unsetKey{variable}, true)
				}
			}
		}
	}
	for _, root := range p.Files {
		for n := range root.All(assignStmt) {
			assign := n.Node().(*ast.AssignStmt)
			if target := assign.Lhs[0]; n.Function().Name == "init" && !n.Guarded() && !mayBeNil(n, assign.Rhs[0]) {
				p.Subject.Facts.Delete(unsetKey{n.ObjectOf(target)})
			}
		}
	}
}

func alwaysFails(fn site.Function) bool {
	returns := 0
	for n := range fn.All(returnStmt) {
		if n.Function().Body != fn.Body {
			continue
		}
		returns++
		if found := returnedBy(n).origin; found != made && found != passed {
			return false
		}
	}
	return returns > 0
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

// claimInterior keeps the operators off the statements by which fn says no.
func claimInterior(fn site.Function) {
	for n := range fn.All(assignStmt, exprStmt, returnStmt) {
		if n.Function().Body == fn.Body {
			n.Claim()
		}
	}
}
