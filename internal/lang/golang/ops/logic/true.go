package logic

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: "logic.true", Revision: 1, Doc: `Forces the condition of an if or a case to be true. The condition is still
evaluated, and fires when it is false. A loop's is left out: it would hang.`},
	Nodes: []ast.Node{(*ast.IfStmt)(nil), (*ast.CaseClause)(nil)},
	Find: func(n site.Node) {
		for _, cond := range conditions(n) {
			force(cond, " || "+cond.Bool(true), " || "+cond.Untyped(weave.Fire))
		}
	},
})
