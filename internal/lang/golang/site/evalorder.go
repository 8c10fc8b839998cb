package site

import (
	"go/ast"
	"go/token"
)

// OrderSensitive reports whether turning the expression n into a call could change its value. Go makes
// calls from left to right, but may read variables at any time: in "x+1, f()" the compiler reads x
// after f has returned. If x+1 were woven as a call, x would be read first, which differs if f changes
// x.
func (n Node) OrderSensitive() bool {
	return n.Assess(lazyParts(n, n.Node().(ast.Expr))...).Risk > Private && n.CallFollows()
}

// CallFollows reports whether a call that is written after n may be made before n is evaluated.
func (n Node) CallFollows() bool {
	later, end := false, n.Node().End()
	ast.Inspect(n.evaluationUnit().Node(), func(node ast.Node) bool {
		if _, literal := node.(*ast.FuncLit); literal || node == nil || node.End() <= end {
			return false
		}
		later = later || node.Pos() >= end && runsCode(n, node)
		return !later
	})
	return later
}

// evaluationUnit returns the expression or statement around n within which the compiler makes all
// calls first, and evaluates the other operands afterwards.
func (n Node) evaluationUnit() Node {
	for ; ; n = n.Up() {
		switch parent := n.Up().Node().(type) {
		case *ast.BinaryExpr:
			if IsLogical(parent) {
				return n
			}
		case *ast.CallExpr:
			if runsCode(n, parent) {
				return n.Up()
			}
		case ast.Expr:
		case *ast.AssignStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.ValueSpec:
			return n.Up()
		default:
			return n
		}
	}
}

// runsCode reports whether node is a call or a receive that could write to memory.
func runsCode(n Node, node ast.Node) bool {
	switch e := node.(type) {
	case *ast.CallExpr:
		return !n.IsConversion(e) && n.callRisk(e) == Effects && !n.CallsBuiltin(e, "make") && !n.CallsBuiltin(e, "new")
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	}
	return false
}

// lazyParts returns the parts of expr that the compiler may evaluate after later calls: all but calls.
func lazyParts(n Node, expr ast.Expr) []ast.Expr {
	switch e := ast.Unparen(expr).(type) {
	case *ast.CallExpr:
		if !n.IsConversion(e) {
			return nil
		}
	case *ast.BinaryExpr:
		if n.operatorRisk(e) == Private {
			return append(lazyParts(n, e.X), lazyParts(n, e.Y)...)
		}
	}
	return []ast.Expr{expr}
}
