package logic

import (
	"go/ast"
	"slices"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// conditions returns the conditions of an if, a for or a case that are worth forcing.
func conditions(n site.Node) []site.Node {
	var exprs []ast.Expr
	switch stmt := n.Node().(type) {
	case *ast.IfStmt:
		exprs = append(exprs, stmt.Cond)
	case *ast.ForStmt:
		if stmt.Cond != nil {
			exprs = append(exprs, stmt.Cond)
		}
	case *ast.CaseClause:
		if parent, ok := n.Up().Up().Node().(*ast.SwitchStmt); ok && parent.Tag == nil {
			exprs = stmt.List
		}
	}
	var all []site.Node
	for _, expr := range exprs {
		all = append(all, n.At(expr))
	}
	return slices.DeleteFunc(all, site.Node.Unimportant)
}

// force adds a mutant that appends an operand to cond. plain is the text to append in the plain form,
// such as " || true", and woven the text in the woven form.
func force(cond site.Node, plain, woven string) {
	text := cond.Text(cond.Node())
	if _, binary := cond.Node().(*ast.BinaryExpr); binary {
		text = "(" + text + ")"
	}
	cond.Replace(text+plain, cond.Around(cond.Node(), "((", ")"+woven+")"))
}
