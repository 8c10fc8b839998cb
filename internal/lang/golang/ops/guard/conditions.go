package guard

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var (
	badWords        = catalog.Go("skip.bad_items")
	goodWords       = catalog.Go("skip.good_items")
	dangerousTexts  = catalog.Go("skip.dangerous_texts")
	credentialNames = catalog.Go("skip.credential_headers")
	nestingWords    = catalog.Go("skip.nesting")
	safetyCalls     = catalog.Go("skip.safety_calls")
	negations       = catalog.Go("auth.negations")
)

// isSuspect reports whether the statement n is in the body of an if that singles out something bad.
func isSuspect(n site.Node) bool {
	check := guardingIf(n)
	return check != nil && singlesOut(n, check, check.Cond, true)
}

// singlesOut reports whether cond, which is part of check, has the given value for something bad: an item that is
// revoked, not allowed, over a limit, or a dangerous text.
func singlesOut(n site.Node, check *ast.IfStmt, cond ast.Expr, value bool) bool {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return e.Op == token.NOT && singlesOut(n, check, e.X, !value)
	case *ast.BinaryExpr:
		if site.IsLogical(e) {
			return singlesOut(n, check, e.X, value) || singlesOut(n, check, e.Y, value)
		}
		return comparesBadly(n, check, e, value)
	case *ast.Ident:
		// In "_, ok := revoked[id]; ok", it is the map that has the telling name.
		if source := sourceOf(n, check, e); source != nil && len(catalog.Words(e.Name)) == 1 && singlesOut(n, nil, source, value) {
			return true
		}
	case *ast.CallExpr:
		if len(e.Args) == 1 && site.IsError(n.TypeOf(e.Args[0])) {
			return false // as in os.IsPermission(err), which tells one failure from another
		}
		if d, ok := deciderCalledBy(n, e); ok && d.named {
			return value != d.yes
		}
		if comparesSecret(n, e) || safetyCalls.Has(site.FullName(n.Callee(e))) {
			return !value
		}
		if site.PackagePath(n.Callee(e)) == "slices" || site.PackagePath(n.Callee(e)) == "strings" {
			return value && isDangerous(n, e) || len(e.Args) > 0 && namedBadly(nameOf(e.Args[0]), value)
		}
		if receiver := receiverOf(e); receiver != nil && len(e.Args) == 1 && namedBadly(nameOf(receiver), value) {
			return true // as in blocked.Has(id)
		}
	}
	return namedBadly(nameOf(cond), value) || !value && isAbility(n, cond)
}

// namedBadly reports whether a boolean of that name has the given value for something bad.
func namedBadly(name string, value bool) bool {
	if permitsBad(name) {
		return !value
	}
	if badWords.In(name) {
		return value != slices.Contains(catalog.Words(name), "not")
	}
	return (goodWords.In(name) || isStanding(name)) && !settings.In(name) && value == negations.In(name)
}

// permitsBad reports whether a boolean of that name lets something bad in, as allowUnsafe does.
func permitsBad(name string) bool { return approvals.Starts(name) && badWords.In(name) }

func comparesBadly(n site.Node, check *ast.IfStmt, e *ast.BinaryExpr, value bool) bool {
	switch e.Op {
	case token.GTR, token.GEQ:
		return value && (isLimit(e.Y) || nestingWords.In(nameOf(e.X)) && intOf(n, e.Y) >= 10 || badWords.In(nameOf(e.X)) && isNothing(n, e.Y))
	case token.LSS, token.LEQ:
		return value && isLimit(e.X) && n.Constant(e.Y) == nil
	}
	equal := value == (e.Op == token.EQL)
	if n.IsNil(e.Y) && site.IsError(n.TypeOf(e.X)) {
		return !equal && checkNames.Starts(nameOf(sourceOf(n, check, e.X)))
	}
	if !equal && (isOwner(e.X) || isOwner(e.Y)) && n.Constant(e.Y) == nil && !n.IsNil(e.Y) {
		return true
	}
	return equal && isDangerous(n, e) || !equal && holds(e, func(e ast.Expr) bool { return comparesSecret(n, e) })
}

func isCall(expr ast.Expr) bool {
	_, ok := ast.Unparen(expr).(*ast.CallExpr)
	return ok
}

// isDangerous reports whether an operand or an argument of expr is a text such as ".." or "Authorization".
func isDangerous(n site.Node, expr ast.Expr) bool {
	var parts []ast.Expr
	switch e := expr.(type) {
	case *ast.BinaryExpr:
		parts = []ast.Expr{e.X, e.Y}
	case *ast.CallExpr:
		parts = e.Args
	}
	return slices.ContainsFunc(parts, func(e ast.Expr) bool {
		return dangerousTexts.Has(stringOf(n, e)) || credentialNames.Has(stringOf(n, e))
	})
}

// sourceOf returns the expression that gives a variable its value, in the header of check or just before it.
// For anything but a variable it returns expr itself.
func sourceOf(n site.Node, check *ast.IfStmt, expr ast.Expr) ast.Expr {
	if _, variable := expr.(*ast.Ident); !variable {
		return expr
	}
	if check == nil {
		return nil
	}
	var before ast.Node = check.Init
	for c := range n.Enclosing(ifStmt) {
		if previous, ok := c.PrevSibling(); ok && c.Node() == check && check.Init == nil {
			before = previous.Node()
		}
	}
	assign, ok := before.(*ast.AssignStmt)
	if ok && len(assign.Rhs) == 1 && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return n.Same(e, expr) }) {
		return assign.Rhs[0]
	}
	return nil
}

// guardsPointer reports whether the statement n runs only for a nil pointer that the code after it uses.
// Carrying on could then only crash.
func guardsPointer(n site.Node) bool {
	check := guardingIf(n)
	if check == nil {
		return false
	}
	test, ok := ast.Unparen(check.Cond).(*ast.BinaryExpr)
	if !ok || test.Op != token.EQL || !n.IsNil(test.Y) {
		return false
	}
	return holds(n.Function().Body, func(e ast.Expr) bool {
		switch use := e.(type) {
		case *ast.SelectorExpr:
			return e.Pos() > check.End() && n.Same(use.X, test.X)
		case *ast.StarExpr:
			return e.Pos() > check.End() && n.Same(use.X, test.X)
		case *ast.CallExpr:
			return e.Pos() > check.End() && n.Same(use.Fun, test.X)
		}
		return false
	})
}
