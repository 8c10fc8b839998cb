package guard

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var loginPages = catalog.Go("statement.login_pages")

// redirectsAway reports whether the redirect n keeps a request from what it asked for. Most redirects follow
// work that has been done.
func redirectsAway(n site.Node, call *ast.CallExpr) bool {
	toLogin := holds(call, func(e ast.Expr) bool { return loginPages.Has(stringOf(n, e)) || loginPages.Has(nameOf(e)) })
	if toLogin || isSuspect(n) || lacksUser(n) || lacksSession(n) {
		return true
	}
	// A middleware that adds or drops a final slash only tidies the address.
	check := guardingIf(n)
	if slices.Contains(catalog.Words(nameOf(call)), "slash") ||
		check != nil && holds(check.Cond, func(e ast.Expr) bool { return stringOf(n, e) == "/" || intOf(n, e) == '/' }) {
		return false
	}
	// One that ends by setting a cookie has signed the user in.
	if !n.Guarded() && slices.ContainsFunc(earlier(n), func(before site.Node) bool { return callOf(before) != nil && usesWriter(n, callOf(before)) }) {
		return false
	}
	next, more := n.Next()
	aborts := more && callOf(next) != nil && onWriter(n, callOf(next)) && abortMethods.Has(nameOf(callOf(next)))
	return aborts && n.Guarded() || beforeForward(n)
}

// lacksUser reports whether the statement n runs only if there is no user or no session.
func lacksUser(n site.Node) bool {
	check := guardingIf(n)
	if check == nil || guardsPointer(n) {
		return false
	}
	return holds(check.Cond, func(e ast.Expr) bool {
		test, ok := e.(*ast.BinaryExpr)
		return ok && test.Op == token.EQL && isNothing(n, test.Y) && parties.In(nameOf(test.X))
	})
}

var sessionSources = catalog.Go("statement.session_sources")

// lacksSession reports whether the statement n runs only if a call such as r.Cookie(name) or currentUser(r) has failed
// to find out from a request who has made it.
func lacksSession(n site.Node) bool {
	check := guardingIf(n)
	return check != nil && slices.ContainsFunc(operands(check.Cond, token.LOR), func(cond ast.Expr) bool {
		var outcome ast.Expr
		if test, ok := cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && site.IsError(n.TypeOf(test.X)) {
			outcome = test.X
		} else if not, ok := cond.(*ast.UnaryExpr); ok {
			outcome = not.X
		}
		call, ok := sourceOf(n, check, outcome).(*ast.CallExpr)
		return ok && sessionSources.Has(nameOf(call))
	})
}
