package guard

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// storeKey is the key of the fact that a function stores a value for later handlers, or makes one that does.
type storeKey struct{ function any }

var storingCalls = catalog.Go("attachment.storing_calls")

func knownToStore(n site.Node, function types.Object) bool {
	_, ok := n.Package.Subject.Facts.Load(storeKey{refusal.Identity(function)})
	return ok
}

// storesValue reports whether the middleware expr may store a value that the handler uses.
func storesValue(n site.Node, expr ast.Expr) bool {
	return middlewareIs(n, expr, knownToStore, guardNames.In)
}

// findStores stores a fact for each function of the package that stores a value for later handlers.
func findStores(p *site.Package) {
	refusal.UntilSettled(p, func(fn site.Function) bool {
		for n := range fn.At(fn.Body).All(assignStmt, returnStmt, callExpr, compositeLit) {
			if stores(n) {
				p.Subject.Facts.Store(storeKey{refusal.Identity(fn.Object)}, true)
				return true
			}
		}
		return false
	})
}

// stores reports whether n puts a value into a request or its context, or brings in something that does.
func stores(n site.Node) bool {
	switch node := n.Node().(type) {
	case *ast.CompositeLit:
		return knownToStore(n, member(n.TypeOf(node), "ServeHTTP"))
	case *ast.ReturnStmt:
		return len(node.Results) > 0 && servesRequests(n.TypeOf(node.Results[0])) && storesValue(n, node.Results[0])
	case *ast.AssignStmt:
		return slices.ContainsFunc(node.Lhs, func(target ast.Expr) bool {
			field, ok := target.(*ast.SelectorExpr)
			if !ok {
				return false
			}
			holder, ok := n.ObjectOf(field.X).(*types.Var)
			return ok && holder.Kind() == types.ParamVar && inHandler(n)
		})
	}
	call := n.Node().(*ast.CallExpr)
	if knownToStore(n, n.Callee(call)) || servesRequests(n.TypeOf(call)) && storesValue(n, call) {
		return true
	}
	if forwards(n, call) { // as in next(&userContext{c, user})
		return slices.ContainsFunc(call.Args, func(e ast.Expr) bool {
			passed, ok := n.ObjectOf(e).(*types.Var)
			return !ok || passed.Kind() != types.ParamVar
		})
	}
	// w.Header().Set is part of the answer, and r.Header.Set of the request.
	return storingCalls.Has(nameOf(call)) && len(call.Args) > 0 && !isCall(receiverOf(call))
}
