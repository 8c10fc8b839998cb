package arith

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: "arith.math", Revision: 1, Doc: `Swaps + and -, swaps * and /, and turns % into /. It fires when the result
differs. Strings are left out, as are x + 0 and x * 1.`},
	Nodes: []ast.Node{(*ast.BinaryExpr)(nil)},
	Find:  func(n site.Node) { swapBinary(n, mathSwaps) },
})
