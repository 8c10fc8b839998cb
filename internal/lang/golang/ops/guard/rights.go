package guard

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var (
	standings  = catalog.Go("verdict.standings")
	abilities  = catalog.Go("verdict.abilities")
	exemptions = catalog.Go("shortcut.exemptions")
	protection = catalog.Go("shortcut.protections")
)

// grants reports whether cond is true only for someone who has a right or knows a secret. check is the if that has
// cond, or nil.
func grants(n site.Node, check *ast.IfStmt, cond ast.Expr) bool {
	if test, ok := cond.(*ast.BinaryExpr); ok {
		if test.Op == token.LOR {
			return !slices.ContainsFunc(operands(test, token.LOR), func(e ast.Expr) bool { return !grants(n, check, e) })
		}
		return test.Op == token.EQL && comparesRight(n, test) || test.Op == token.GEQ && comparesRole(n, test)
	}
	name := nameOf(cond)
	if call, calls := cond.(*ast.CallExpr); calls {
		d, ok := deciderCalledBy(n, call)
		if ok && d.yes && (rights.In(name) || secrets.In(name) || d.named && seesRequest(n) && !checkNames.Starts(name)) || comparesSecret(n, call) {
			return true
		}
	}
	return isStanding(name) && singlesOut(n, check, cond, false) || isAbility(n, cond)
}

// withholds reports whether cond is true only for someone who lacks a right.
func withholds(n site.Node, check *ast.IfStmt, cond ast.Expr) bool {
	switch e := cond.(type) {
	case *ast.UnaryExpr:
		return e.Op == token.NOT && grants(n, check, ast.Unparen(e.X))
	case *ast.BinaryExpr:
		return e.Op == token.NEQ && comparesRight(n, e) || e.Op == token.LSS && comparesRole(n, e)
	}
	return false
}

// comparesRight reports whether the two sides of test are equal only for someone who has a right.
func comparesRight(n site.Node, test *ast.BinaryExpr) bool {
	// In a loop, the test of an owner leaves items out, which is a site of refusal.skip. Between the elements of a
	// list, it only sorts them.
	owner := (isOwner(test.X) || isOwner(test.Y)) && n.Constant(test.Y) == nil && !n.IsNil(test.Y) && !inLoop(n) && !holds(test.Y, isIndex)
	return owner || comparesSecret(n, test.X) && intOf(n, test.Y) == 1 || comparesRole(n, test)
}

func isIndex(expr ast.Expr) bool {
	_, ok := expr.(*ast.IndexExpr)
	return ok
}

// comparesRole reports whether test is like user.Role == RoleAdmin.
func comparesRole(n site.Node, test *ast.BinaryExpr) bool {
	return (rights.Ends(nameOf(test.X)) || ofCaller(n, test.X)) && n.Constant(test.Y) != nil && (standings.In(nameOf(test.Y)) || standings.In(stringOf(n, test.Y)))
}

// isStanding reports whether a boolean of that name says that someone has a right, as isAdmin does.
func isStanding(name string) bool {
	return standings.Ends(name) && (len(catalog.Words(name)) == 1 || questionWords.In(name)) && !settings.In(name) && !negations.In(name)
}

// isAbility reports whether expr is a boolean like user.CanEdit or user.Perm.Delete.
func isAbility(n site.Node, expr ast.Expr) bool {
	if call, ok := expr.(*ast.CallExpr); ok {
		expr = call.Fun
	}
	field, ok := expr.(*ast.SelectorExpr)
	if !ok || negations.In(field.Sel.Name) || badWords.In(field.Sel.Name) || settings.In(field.Sel.Name) {
		return false
	}
	return ofCaller(n, field) && abilities.Starts(field.Sel.Name) ||
		permissionSets.Ends(nameOf(field.X)) && site.PackagePath(n.ObjectOf(field)) != "io/fs" && !questionWords.Starts(field.Sel.Name)
}

var (
	callers        = catalog.Go("verdict.callers")
	permissionSets = catalog.Go("verdict.permission_sets")
)

// ofCaller reports whether expr is a field or a method of a user, a session or the like.
func ofCaller(n site.Node, expr ast.Expr) bool {
	if call, ok := expr.(*ast.CallExpr); ok {
		expr = call.Fun
	}
	field, ok := expr.(*ast.SelectorExpr)
	return ok && (callers.Ends(nameOf(field.X)) || callers.Ends(site.NameOfType(n.TypeOf(field.X))))
}

// returnsRight reports whether fn returns a boolean that asks for a right or excludes something bad, which makes it a
// decider under any name.
func returnsRight(fn site.Function) bool {
	if boolResult(fn.Signature) != 0 || negations.In(fn.Name) || settings.In(fn.Name) {
		return false
	}
	for n := range refusal.Inside(fn, returnStmt) {
		results := n.Node().(*ast.ReturnStmt).Results
		if len(results) > 0 && slices.ContainsFunc(operands(results[0], token.LAND), func(part ast.Expr) bool {
			return excludesBad(n, part) || slices.ContainsFunc(operands(part, token.LOR), func(e ast.Expr) bool { return grants(n, nil, e) })
		}) {
			return true
		}
	}
	return false
}

// excludesBad reports whether cond is like !link.IsExpired() or !user.Banned.
func excludesBad(n site.Node, cond ast.Expr) bool {
	not, ok := cond.(*ast.UnaryExpr)
	return ok && not.Op == token.NOT && badWords.In(nameOf(not.X)) && singlesOut(n, nil, not.X, true)
}

// exempts reports whether check holds for someone who has a right, or if a protection is turned off.
func exempts(n site.Node, check *ast.IfStmt) bool {
	return slices.ContainsFunc(operands(check.Cond, token.LOR), func(e ast.Expr) bool {
		return grants(n, check, e) || exemptions.In(nameOf(e)) && protection.In(nameOf(e))
	})
}
