package arith

import (
	"cmp"
	"go/ast"
	"go/token"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "arith.assign", Revision: 1, Doc: `Swaps the operator of an assignment such as x += y, as arith.math and
arith.bits do. The step of a loop is left out where that could only hang.`,
	Nodes: []ast.Node{(*ast.AssignStmt)(nil)},
	Find: func(n site.Node) {
		stmt := n.Node().(*ast.AssignStmt)
		if stmt.Tok < token.ADD_ASSIGN || stmt.Tok > token.AND_NOT_ASSIGN {
			return
		}
		x, op, y := stmt.Lhs[0], stmt.Tok-token.ADD_ASSIGN+token.ADD, stmt.Rhs[0]
		if !worthSwapping(n, x, op, y) || n.ControlsLoop() {
			return
		}
		other := cmp.Or(mathSwaps[op], bitSwaps[op])
		plain := withToken(n, stmt.TokPos, stmt.Tok, other.String()+"=")
		names := site.Namer{At: n}
		before, between, after := compute(&names, x, op, other, y)
		patches := names.Patches(n.Split(stmt.TokPos, stmt.Tok, "", "= "+before+n.FlatText(x)+between, after)...)
		// Those patches evaluate x twice. That is safe only if x has no side effects and holds no
		// mutants.
		if patches == nil || n.Assess(x).Risk == site.Effects || site.HasOperator(x) {
			patches = branch(n, plain)
		}
		n.Replace(plain, patches...)
	},
})
