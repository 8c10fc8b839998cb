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

// An error factory is a function of the subject that always returns an error, such as errBadToken().
// The refusal is the "return errBadToken()" in its caller, not the return inside it.

type (
	// factoryKey is the key of the fact that a function is an error factory. function is a result of
	// Identity.
	factoryKey struct{ function any }
	// unsetKey is the key of the fact that a global error variable may be nil after initialisation,
	// and so is not a sentinel like io.EOF.
	unsetKey struct{ variable types.Object }
)

// Identity returns a key for a function that is the same in every package, and for every instance of a
// generic function.
func Identity(function types.Object) any {
	if name := site.FullName(function); name != "" {
		return name
	}
	return function
}

func isFactory(n site.Node, callee types.Object) bool {
	_, ok := n.Package.Subject.Facts.Load(factoryKey{Identity(callee)})
	return ok
}

var constructorWords = catalog.Go("refusal.constructors")

// findFactories stores a fact for each error factory of the package. The returns inside one are marked
// as handled if it is plainly a constructor, or if all of its uses are calls in this package.
func findFactories(p *site.Package) {
	learn := func(fn site.Function) bool {
		if !alwaysFails(fn) {
			return false
		}
		p.Subject.Facts.Store(factoryKey{Identity(fn.Object)}, true)
		return true
	}
	markUnset(p)
	factories := UntilSettled(p, learn)
	// An init function may set a sentinel by calling a factory, and another factory may return that
	// sentinel.
	if markSetByInit(p) {
		factories = UntilSettled(p, learn)
	}
	for _, fn := range factories {
		results := fn.Signature.Results()
		constructs := results.Len() == 1 && (constructorWords.In(fn.Name) || !types.IsInterface(results.At(0).Type()))
		if !constructs && !onlyCalled(fn, func(site.Node) bool { return true }) {
			continue
		}
		for n := range Inside(fn, assignStmt, returnStmt) {
			n.MarkHandled()
		}
	}
}

func markUnset(p *site.Package) {
	for _, root := range p.Files {
		for n := range root.All((*ast.ValueSpec)(nil)) {
			spec := n.Node().(*ast.ValueSpec)
			for _, name := range spec.Names {
				if variable := n.ObjectOf(name); len(spec.Values) < len(spec.Names) && site.IsGlobal(variable) && holdsError(variable.Type()) {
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
	p.ClearMemos()
	return some
}

func alwaysFails(fn site.Function) (fails bool) {
	for n := range Inside(fn, returnStmt, (*ast.ForStmt)(nil)) {
		if loop, ok := n.Node().(*ast.ForStmt); ok {
			if loop.Cond == nil {
				return false // it loops until an error occurs, so its returns are real checks
			}
		} else if fails = neverNil(n); !fails {
			return false
		}
	}
	return fails
}

// neverNil reports whether the return statement n is sure to return an error. An error that was tested
// may still be nil: if n > 0 || err != nil { return n, err }.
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

// UntilSettled calls learn on each named function, and repeats that until learn accepts no more, since
// accepting one function may make another acceptable. It returns those accepted.
func UntilSettled(p *site.Package, learn func(site.Function) bool) (accepted []site.Function) {
	var open []site.Function
	for _, root := range p.Files {
		for n := range root.All((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
			if fn := n.Function(); fn.Object != nil && fn.Body != nil {
				open = append(open, fn)
			}
		}
	}
	for before := -1; len(accepted) > before; p.ClearMemos() {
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

// onlyCalled reports whether fn is unexported and used, and every use is a call for which fits returns
// true.
func onlyCalled(fn site.Function, fits func(call site.Node) bool) bool {
	p := fn.Package
	uses := site.Memo(p, usesKey{}, func() map[any][]site.Node {
		all := map[any][]site.Node{}
		for _, root := range p.Files {
			for n := range root.All((*ast.Ident)(nil)) {
				if object := p.Info.Uses[n.Node().(*ast.Ident)]; object != nil && object.Pkg() == p.Types {
					if _, callable := object.Type().(*types.Signature); callable {
						all[Identity(object)] = append(all[Identity(object)], n)
					}
				}
			}
		}
		return all
	})[Identity(fn.Object)]
	return len(uses) > 0 && !fn.Object.Exported() && !slices.ContainsFunc(uses, func(n site.Node) bool {
		for n.Edge() == edge.SelectorExpr_Sel || n.Edge() == edge.IndexExpr_X || n.Edge() == edge.IndexListExpr_X {
			n = n.Up()
		}
		return n.Edge() != edge.CallExpr_Fun || !fits(n.Up())
	})
}

// Inside yields the nodes of fn that have the given types, except those in its closures.
func Inside(fn site.Function, types ...ast.Node) iter.Seq[site.Node] {
	return func(yield func(site.Node) bool) {
		for n := range fn.All(types...) {
			if n.Function().Body == fn.Body && !yield(n) {
				return
			}
		}
	}
}
