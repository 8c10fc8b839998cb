package site

import (
	"go/ast"
	"go/token"
)

// Overtaken reports whether the expression n may be evaluated after a call
// that is written after it, and be the worse for it. In "x+1, f()" the compiler
// reads x once f has returned; were x+1 woven as a call, it would read x first.
func (n Node) Overtaken() bool {
	return n.Weigh(lazyParts(n, n.Node().(ast.Expr))...).Risk > Private && n.CallFollows()
}

// CallFollows reports whether the compiler may make a later call before it evaluates n.
func (n Node) CallFollows() bool {
	later, end := false, n.Node().End()
	ast.Inspect(n.batch().Node(), func(node ast.Node) bool {
		if _, literal := node.(*ast.FuncLit); literal || node == nil || node.End() <= end {
			return false
		}
		later = later || node.Pos() >= end && runsCode(n, node)
		return !later
	})
	return later
}

// batch returns the code whose calls the compiler makes before it evaluates the rest, n included.
func (n Node) batch() Node {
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
		return !n.IsConversion(e) && n.call(e) == Effects && !n.CallsBuiltin(e, "make") && !n.CallsBuiltin(e, "new")
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	}
	return false
}

// lazyParts returns the parts of expr that the compiler may evaluate late.
func lazyParts(n Node, expr ast.Expr) []ast.Expr {
	switch e := ast.Unparen(expr).(type) {
	case *ast.CallExpr:
		if !n.IsConversion(e) {
			return nil
		}
	case *ast.BinaryExpr:
		if n.operate(e) == Private {
			return append(lazyParts(n, e.X), lazyParts(n, e.Y)...)
		}
	}
	return []ast.Expr{expr}
}
