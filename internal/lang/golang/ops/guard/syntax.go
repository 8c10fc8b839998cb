package guard

import (
	"go/ast"
	"go/constant"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// callOf returns the call that the statement n makes for its effect: f(), _ = f(), return f(), or
// "if err := f(); err != nil" with a body that only logs.
func callOf(n site.Node) *ast.CallExpr {
	var value ast.Expr
	switch stmt := n.Node().(type) {
	case *ast.ExprStmt:
		value = stmt.X
	case *ast.AssignStmt:
		if !slices.ContainsFunc(stmt.Lhs, func(e ast.Expr) bool { return n.Text(e) != "_" }) {
			value = stmt.Rhs[0]
		}
	case *ast.IfStmt:
		init, ok := stmt.Init.(*ast.AssignStmt)
		if ok && len(init.Rhs) == 1 && site.IsError(n.TypeOf(init.Rhs[0])) && stmt.Else == nil && len(n.Work(stmt.Body)) == 0 {
			value = init.Rhs[0]
		}
	case *ast.ReturnStmt:
		if len(stmt.Results) > 0 {
			value = stmt.Results[len(stmt.Results)-1]
		}
	}
	if call, ok := ast.Unparen(value).(*ast.CallExpr); ok && n.InList() && !n.IsConversion(call) {
		return call
	}
	return nil
}

// nameOf returns the last name in expr, or that of the function which it calls, or "".
func nameOf(expr ast.Expr) string {
	if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok {
		return nameOf(call.Fun)
	}
	if name := site.LastName(expr); name != nil {
		return name.Name
	}
	return ""
}

// receiverOf returns the x of x.f(), or nil.
func receiverOf(call *ast.CallExpr) ast.Expr {
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		return method.X
	}
	return nil
}

// stringOf returns the value of a constant string, or "".
func stringOf(n site.Node, expr ast.Expr) string {
	if value := n.Constant(expr); value != nil && value.Kind() == constant.String {
		return constant.StringVal(value)
	}
	return ""
}

// intOf returns the value of a constant whole number, or 0.
func intOf(n site.Node, expr ast.Expr) int64 {
	if value := n.Constant(expr); value != nil && constant.ToInt(value).Kind() == constant.Int {
		number, _ := constant.Int64Val(constant.ToInt(value))
		return number
	}
	return 0
}

// isBool reports whether expr is a constant with the given value.
func isBool(n site.Node, expr ast.Expr, want bool) bool {
	value := n.Constant(expr)
	return value != nil && value.Kind() == constant.Bool && constant.BoolVal(value) == want
}

// holds reports whether test is true of some expression in node, outside function literals.
func holds(node ast.Node, test func(ast.Expr) bool) (found bool) {
	ast.Inspect(node, func(inner ast.Node) bool {
		if _, literal := inner.(*ast.FuncLit); literal || found {
			return false
		}
		expr, ok := inner.(ast.Expr)
		found = ok && test(expr)
		return !found
	})
	return found
}

// mentions reports whether node has a name for which test is true.
func mentions(node ast.Node, test func(string) bool) bool {
	return holds(node, func(e ast.Expr) bool {
		name, ok := e.(*ast.Ident)
		return ok && test(name.Name)
	})
}

// operands splits a chain such as a && b && c at the operator op.
func operands(expr ast.Expr, op token.Token) []ast.Expr {
	if both, ok := ast.Unparen(expr).(*ast.BinaryExpr); ok && both.Op == op {
		return append(operands(both.X, op), operands(both.Y, op)...)
	}
	return []ast.Expr{ast.Unparen(expr)}
}

func isReturn(n site.Node) bool {
	_, ok := n.Node().(*ast.ReturnStmt)
	return ok
}

func within(inner, outer ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// earlier returns the statements that come before n in its list, the nearest first.
func earlier(n site.Node) (all []site.Node) {
	for c, ok := n.PrevSibling(); ok; c, ok = c.PrevSibling() {
		if before := (site.Node{Cursor: c, File: n.File}); before.InList() {
			all = append(all, before)
		}
	}
	return all
}

// later returns the statements that come after n in its list.
func later(n site.Node) (all []site.Node) {
	for next, ok := n.Next(); ok; next, ok = next.Next() {
		all = append(all, next)
	}
	return all
}

// guardingIf returns the if statement whose body has the statement n in its list, or nil.
func guardingIf(n site.Node) *ast.IfStmt {
	if n.Edge() != edge.BlockStmt_List || n.Up().Edge() != edge.IfStmt_Body {
		return nil
	}
	return n.Up().Up().Node().(*ast.IfStmt)
}

// inLoop reports whether a loop of n's own function holds n.
func inLoop(n site.Node) bool {
	for loop := range n.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		return within(loop.Node(), n.Function().Body)
	}
	return false
}

// followed reports whether the function has work left to do if control runs on past the statement n.
func followed(n site.Node) bool {
	if inLoop(n) {
		return true
	}
	for body := n.Function().Body; n.Node() != body; n = n.Up() {
		switch n.Node().(type) {
		case *ast.CaseClause, *ast.CommClause:
			continue
		}
		for next, ok := n.Next(); ok; next, ok = next.Next() {
			if stmt, returns := next.Node().(*ast.ReturnStmt); returns {
				return slices.ContainsFunc(stmt.Results, func(e ast.Expr) bool { return !n.IsNil(e) })
			}
			if !n.OnlyLogs(next.Node().(ast.Stmt)) {
				return true
			}
		}
	}
	return false
}

// isNothing reports whether expr is a zero value: nil, false, 0, "" or T{}.
func isNothing(n site.Node, expr ast.Expr) bool {
	if literal, ok := expr.(*ast.CompositeLit); ok {
		return len(literal.Elts) == 0
	}
	value := n.Constant(expr)
	return n.IsNil(expr) || value != nil && slices.Contains([]string{"false", "0", `""`}, value.ExactString())
}
