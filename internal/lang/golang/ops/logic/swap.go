package logic

import (
	"go/ast"
	"go/token"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "logic.swap", Revision: 1, Doc: `Turns && into ||, and || into &&. It fires when the operands differ, or
whenever it is reached if the right one cannot safely be tried.`,
	Nodes: []ast.Node{binaryExpr},
	Find: func(n site.Node) {
		e, ok := logical(n)
		if !ok {
			return
		}
		op := token.LAND
		if e.Op == op {
			op = token.LOR
		}
		n.Replace(n.WithOperator(op), weaveSwap(n, e)...)
	},
})

func weaveSwap(n site.Node, e *ast.BinaryExpr) []weave.Patch {
	// The two operators differ only when their operands do, so test for that where it is safe. It is
	// not if the left operand may panic, since another mutant may have dropped it. In a chain, each
	// operator would copy all operands before it.
	if left := n.Assess(e.X); left.Risk < site.Panics && len(left.Pointers) == 0 && !site.IsLogical(e.X) && n.Assess(e.Y).Risk == site.Private {
		return n.Flip(site.Probe("(" + n.FlatText(e.X) + ") != (" + n.FlatText(e.Y) + ")"))
	}
	// Otherwise negate both operands and the result: a || b is !(!a && !b), and short-circuits the
	// same way.
	const on = weave.Runtime + ".IsOn(" + weave.ID + ")"
	var all []weave.Patch
	for _, patches := range [][]weave.Patch{n.At(e.X).Flip(weave.Fire), n.At(e.Y).Flip(on), n.Flip(on)} {
		if patches == nil {
			return nil
		}
		all = append(all, patches...)
	}
	return all
}
