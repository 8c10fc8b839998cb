package guard

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// isChain reports whether t is a list of middleware that is applied as one, such as alice.Chain: it has a method
// Then that wraps a handler.
func isChain(t types.Type) bool {
	then := member(t, "Then")
	return then != nil && shapeOf(then.Type()) != nil
}

// chainHas reports whether a fact is known of a middleware in the chain expr. known and named are as for middlewareIs.
func chainHas(n site.Node, expr ast.Expr, known func(site.Node, types.Object) bool, named func(string) bool) bool {
	call, ok := ast.Unparen(expr).(*ast.CallExpr)
	if !ok {
		return n.ObjectOf(expr) != nil && known(n, n.ObjectOf(expr))
	}
	if n.Callee(call) != nil && known(n, n.Callee(call)) {
		return true
	}
	return slices.ContainsFunc(append([]ast.Expr{receiverOf(call)}, call.Args...), func(part ast.Expr) bool {
		return part != nil && (isChain(n.TypeOf(part)) || shapeOf(n.TypeOf(part)) != nil) && middlewareIs(n, part, known, named)
	})
}
