package auth

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var (
	memberships = catalog.Go("auth.memberships")
	bearers     = catalog.Go("auth.bearers")
)

// isMembership reports whether expr is a caller's scopes, groups or claims, or one of them. Those
// words have other meanings, in compilers and regular expressions, so a name nearby must also refer to
// a caller or to access.
func isMembership(n site.Node, expr ast.Expr) bool {
	name := nameOf(n, expr)
	if !memberships.Ends(name) || site.Is(n.TypeOf(expr), types.IsNumeric) {
		return false
	}
	if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok {
		expr = call.Fun
	}
	return slices.ContainsFunc(append(ownerOf(n, expr), name, n.Function().Name), func(s string) bool {
		return parties.In(s) || bearers.In(s) || rights.In(s) || grants.In(s) || bans.In(s) || mayBan.In(s) || allowances.In(s)
	})
}

var allowances = catalog.Go("auth.allowances")
