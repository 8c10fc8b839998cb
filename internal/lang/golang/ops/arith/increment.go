package arith

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "arith.increment", Revision: 1, Doc: `Swaps ++ and --. The step of a loop is left out where that could only hang.`,
	Nodes: []ast.Node{(*ast.IncDecStmt)(nil)},
	Find: func(n site.Node) {
		stmt := n.Node().(*ast.IncDecStmt)
		if !site.Only(n.TypeOf(stmt.X), types.IsNumeric) || n.Unimportant() || n.ControlsLoop() {
			return
		}
		other, assign := "--", "+="
		if stmt.Tok == token.DEC {
			other, assign = "++", "-="
		}
		plain := withToken(n, stmt.TokPos, stmt.Tok, other)
		names, at := site.Namer{At: n}, n.Offset(stmt.TokPos)
		step := " " + assign + " " + names.Name(n.TypeOf(stmt.X)) + "(1 - 2*" + weave.Runtime + ".Index(" + weave.Fire + "))"
		patches := names.Patches(weave.Patch{Start: at, End: at + len(other), Before: step, Swap: true})
		if patches == nil || site.Maybe(n.TypeOf(stmt.X), types.IsComplex) {
			patches = branch(n, plain)
		}
		n.Replace(plain, patches...)
	},
})
