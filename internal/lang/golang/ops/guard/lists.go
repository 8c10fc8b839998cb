package guard

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// This file finds the conditions under which only an allowed input is worked on.

// admits reports whether cond holds if a decider accepts an input, as in isValidTag(tag) or raw || !isDangerous(url).
func admits(n site.Node, cond ast.Expr) bool {
	return slices.ContainsFunc(operands(cond, token.LOR), func(e ast.Expr) bool {
		not, negated := e.(*ast.UnaryExpr)
		if negated {
			e = ast.Unparen(not.X)
		}
		call, ok := e.(*ast.CallExpr)
		if !ok || !slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isText(n.TypeOf(arg)) }) || !owned(n, n.Callee(call)) {
			return false
		}
		d, decides := deciderCalledBy(n, call)
		return decides && d.named && d.yes != negated && (goodWords.In(nameOf(call)) || badWords.In(nameOf(call)))
	})
}

var allowLists = catalog.Go("verdict.allow_lists")

// isListed reports whether cond holds for an input that is in a list or a map of those allowed.
func isListed(n site.Node, check *ast.IfStmt, cond ast.Expr) bool {
	switch e := sourceOf(n, check, cond).(type) {
	case *ast.IndexExpr:
		return allowLists.In(nameOf(e.X))
	case *ast.CallExpr:
		return site.FullName(n.Callee(e)) == "slices.Contains" && allowLists.In(nameOf(e.Args[0]))
	}
	return false
}

// widensList reports whether cond decides, for one request, that more tokens or passwords are added to those allowed.
func widensList(n site.Node, check *ast.IfStmt, cond ast.Expr) bool {
	target, value := assigned(n.At(check.Body.List[0]))
	call, ok := value.(*ast.CallExpr)
	return ok && n.CallsBuiltin(call, "append") && allowLists.In(nameOf(target)) && secretKeys.In(strings.TrimSuffix(nameOf(target), "s")) &&
		seesRequest(n) && !protectsNext(n, cond)
}
