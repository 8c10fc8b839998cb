package arith

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: "arith.bits", Revision: 1, Doc: `Swaps & and |, swaps << and >>, and turns ^ and &^ into &. It fires when
the result differs.`},
	Nodes: []ast.Node{(*ast.BinaryExpr)(nil)},
	Find:  func(n site.Node) { swapBinary(n, bitSwaps) },
})
