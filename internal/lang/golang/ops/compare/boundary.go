package compare

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/lang/probe"
)

var _ = Family.Add(&site.Operator{
	Name: "compare.boundary", Revision: 1, Doc: `Moves the boundary of a comparison: < and <= trade places, as do > and >=.
It fires when the operands are equal. Left out where a tie cannot happen or
cannot matter, and where the result would be constant, as in len(s) >= 0.`,
	Nodes: []ast.Node{binaryExpr},
	Find: func(n site.Node) {
		e := n.Node().(*ast.BinaryExpr)
		op, ok := shifted[e.Op]
		// Both operands must have a known type. A name from cgo has none, and might be a constant.
		if !ok || !site.Only(n.TypeOf(e.X), types.IsOrdered) || !site.Only(n.TypeOf(e.Y), types.IsOrdered) || n.Unimportant() || tieCannotMatter(n, e) {
			return
		}
		n.Replace(n.WithOperator(op), weaveBoundary(n, e, op)...)
	},
})

var shifted = map[token.Token]token.Token{token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR}

func weaveBoundary(n site.Node, e *ast.BinaryExpr, op token.Token) []weave.Patch {
	if wide, ok := site.Wide(n.TypeOf(e.X)); ok && !n.OrderSensitive() {
		names := site.Namer{At: n}
		beforeX, afterX := names.Convert(e.X, wide)
		beforeY, afterY := names.Convert(e.Y, wide)
		call := "(" + weave.Open(probe.Comparison(site.Alias(wide), e.Op.String()))
		return names.Patches(n.Split(e.OpPos, e.Op, call+beforeX, afterX+", "+beforeY, afterY+") == (0 == 0))")...)
	}
	if !n.Repeatable(e.X, e.Y) {
		return nil
	}
	return n.Either(n.WithOperator(op), n.FlatText(e.X)+" == "+n.FlatText(e.Y))
}
