package logic

import (
	"go/ast"
	"slices"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "logic.true", Revision: 1, Doc: `Forces the condition of an if or a case to be true. The condition is still
evaluated, and fires when it is false. A loop's is left out: it would hang.`,
	Nodes: []ast.Node{(*ast.IfStmt)(nil), (*ast.CaseClause)(nil)},
	Find: func(n site.Node) {
		for _, cond := range conditions(n) {
			force(cond, " || "+cond.Bool(true), " || "+cond.Untyped(weave.Fire))
		}
	},
})

var _ = Family.Add(&site.Operator{
	Name: "logic.false", Revision: 1, Doc: `Forces the condition of an if, a case or a loop to be false. The condition
is still evaluated, and fires when it is true. Left out where all that it
guards is a refusal site, since that is the same edit.`,
	Nodes: []ast.Node{(*ast.IfStmt)(nil), (*ast.CaseClause)(nil), (*ast.ForStmt)(nil)},
	Find: func(n site.Node) {
		if stmt, ok := n.Node().(*ast.IfStmt); ok && stmt.Else == nil && n.Skipped(stmt.Body) {
			return
		}
		for _, cond := range conditions(n) {
			force(cond, " && "+cond.Bool(false), " && !"+cond.Untyped(weave.Fire))
		}
	},
})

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
