package logic

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: "logic.false", Revision: 1, Doc: `Forces the condition of an if, a case or a loop to be false. The condition
is still evaluated, and fires when it is true. Left out where all that it
guards is a refusal site, since that is the same edit.`},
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
