// Package arith swaps the operators that compute numbers.
package arith

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "arith.math", Revision: 1, Doc: `Swaps + and -, swaps * and /, and turns % into /. It fires when the result
differs. Strings are left out, as are x + 0 and x * 1.`,
	Nodes: []ast.Node{(*ast.BinaryExpr)(nil)},
	Find:  func(n site.Node) { swapBinary(n, mathSwaps) },
})

var _ = Family.Add(&site.Operator{
	Name: "arith.bits", Revision: 1, Doc: `Swaps & and |, swaps << and >>, and turns ^ and &^ into &. It fires when
the result differs.`,
	Nodes: []ast.Node{(*ast.BinaryExpr)(nil)},
	Find:  func(n site.Node) { swapBinary(n, bitSwaps) },
})

// Family holds the operators. Each adds itself where it is declared.
var Family site.Family

// Each arithmetic operator has only one replacement. The tests that catch it would catch any other
// too.
var (
	mathSwaps = map[token.Token]token.Token{
		token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.QUO, token.QUO: token.MUL, token.REM: token.QUO,
	}
	bitSwaps = map[token.Token]token.Token{
		token.AND: token.OR, token.OR: token.AND, token.XOR: token.AND, token.AND_NOT: token.AND, token.SHL: token.SHR, token.SHR: token.SHL,
	}
)

// worthSwapping reports whether replacing op in "x op y" would compile, and could change the result.
func worthSwapping(n site.Node, x ast.Expr, op token.Token, y ast.Expr) bool {
	is := func(expr ast.Expr, number int64) bool {
		value := n.Constant(expr)
		return value != nil && constant.Compare(value, token.EQL, constant.MakeInt64(number))
	}
	if !site.Only(n.TypeOf(x), types.IsNumeric) || !site.Only(n.TypeOf(y), types.IsNumeric) || n.Unimportant() {
		return false
	}
	switch op {
	case token.ADD, token.SUB:
		return !is(y, 0)
	case token.MUL, token.QUO:
		return !is(y, 0) && !is(y, 1) && !is(y, -1) && !is(x, 0)
	case token.SHL, token.SHR:
		return !is(y, 0) && !is(x, 0)
	}
	return true
}
