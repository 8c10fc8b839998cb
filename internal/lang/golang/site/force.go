package site

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// Force adds a mutant in which the boolean expression n is still evaluated, but always has the given
// value. The plain and woven forms both keep n's type, named or untyped.
func (n Node) Force(value bool) {
	expr := n.Node().(ast.Expr)
	if n.Constant(expr) != nil || n.Discarded() {
		return
	}
	operator, woven := " || ", ") || "+weave.Fire+" == (0 == 0))"
	if !value {
		operator, woven = " && ", ") && "+weave.Fire+" == (0 != 0))"
	}
	text := n.Text(expr)
	if binary, ok := expr.(*ast.BinaryExpr); ok && binary.Op == token.LOR && !value {
		text = "(" + text + ")"
	}
	text += operator + n.Bool(value)
	switch n.Edge() {
	case edge.BinaryExpr_X, edge.BinaryExpr_Y, edge.UnaryExpr_X, edge.SelectorExpr_X:
		text = "(" + text + ")"
	}
	n.addWrap(text, weave.Patch{Before: "((", After: woven})
}

// Enclose adds a mutant that puts the expression n between before and after. woven has the text to put
// around n in the woven form; its range is filled in here.
func (n Node) Enclose(before, after string, woven weave.Patch) {
	n.addWrap(before+n.Text(n.Node())+after, woven)
}

// addWrap adds a mutant that wraps n. If wrapping would change the order of evaluation, the mutant is
// not woven, and is built on its own.
func (n Node) addWrap(replacement string, woven weave.Patch) {
	if n.Unimportant() {
		return
	}
	woven.Start, woven.End = n.Span(n.Node())
	edit := Edit{Start: woven.Start, End: woven.End, Replacement: replacement}
	if !n.OrderSensitive() {
		edit.Patches = []weave.Patch{woven}
	}
	n.Add(edit)
}

// Suffix is like Enclose, for text that follows n, such as a selector or an index. It puts n in
// parentheses where needed.
func (n Node) Suffix(after string, woven weave.Patch) {
	switch n.Node().(type) {
	case *ast.BinaryExpr, *ast.UnaryExpr, *ast.StarExpr:
		n.Enclose("(", ")"+after, woven)
	default:
		n.Enclose("", after, woven)
	}
}

// Outermost returns n with the parentheses around it.
func (n Node) Outermost() Node {
	for n.Edge() == edge.ParenExpr_X {
		n = n.Up()
	}
	return n
}

// Discarded reports whether the value of the expression n is unused, or assigned to _.
func (n Node) Discarded() bool {
	switch kind, i := n.Outermost().ParentEdge(); kind {
	case edge.ExprStmt_X, edge.DeferStmt_Call, edge.GoStmt_Call:
		return true
	case edge.AssignStmt_Rhs:
		assign := n.Outermost().Up().Node().(*ast.AssignStmt)
		name, ok := assign.Lhs[i].(*ast.Ident)
		return ok && name.Name == "_" && len(assign.Lhs) == len(assign.Rhs)
	}
	return false
}

// IsCondition reports whether the boolean expression n is a condition, or part of one.
func (n Node) IsCondition() bool {
	n = n.Outermost()
	switch parent := n.Up().Node().(type) {
	case *ast.IfStmt, *ast.ForStmt:
		return true
	case *ast.UnaryExpr:
		return parent.Op == token.NOT
	case *ast.BinaryExpr:
		return parent.Op == token.LAND || parent.Op == token.LOR
	case *ast.CaseClause:
		stmt, ok := n.Up().Up().Up().Node().(*ast.SwitchStmt)
		return ok && stmt.Tag == nil
	}
	return false
}
