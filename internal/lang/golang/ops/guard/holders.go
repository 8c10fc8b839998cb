package guard

import (
	"go/ast"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// findHolders gives each variable, field and parameter of the package the facts about a middleware that is put
// into it. It reports whether any of them is new.
func findHolders(p *site.Package) (learned bool) {
	learn := func(key any) {
		_, known := p.Subject.Facts.LoadOrStore(key, true)
		learned = learned || !known
	}
	for _, root := range p.Files {
		for n := range root.All(assignStmt, callExpr, (*ast.ValueSpec)(nil), (*ast.KeyValueExpr)(nil)) {
			eachBinding(n, func(target types.Object, value ast.Expr) {
				// A fact about another package's variable would depend on the order of the search.
				if holder, ok := target.(*types.Var); !ok || holder.Pkg() != p.Types || !isMiddlewareType(holder) || !isGuard(n, value) {
					return
				}
				learn(guardKey{target})
				if storesValue(n, value) {
					learn(storeKey{target})
				}
			})
		}
	}
	return learned
}

// isMiddlewareType reports whether v can hold a middleware. In gin, so can the parameter for the handler that a
// wrapper calls, which says nothing about the wrapper.
func isMiddlewareType(v *types.Var) bool {
	s := shapeOf(v.Type())
	return isChain(v.Type()) || s != nil && (!s.chained || v.Kind() != types.ParamVar || !nextNames.In(v.Name()))
}

// eachBinding calls visit for each variable to which n gives a value. Of a call with several results, it takes
// the first.
func eachBinding(n site.Node, visit func(target types.Object, value ast.Expr)) {
	switch node := n.Node().(type) {
	case *ast.AssignStmt:
		for i, value := range node.Rhs {
			visit(n.ObjectOf(node.Lhs[i]), value)
		}
	case *ast.ValueSpec:
		for i, value := range node.Values {
			visit(n.ObjectOf(node.Names[i]), value)
		}
	case *ast.KeyValueExpr:
		visit(n.ObjectOf(node.Key), node.Value)
	case *ast.CallExpr:
		// A function that only applies a middleware to a handler would repeat the site of its argument.
		if fn, ok := n.Callee(node).(*types.Func); ok && fn.Signature().Params().Len() == len(node.Args) && handlerSignature(n.TypeOf(node)) == nil {
			for i, value := range node.Args {
				visit(fn.Signature().Params().At(i), value)
			}
		}
	}
}
