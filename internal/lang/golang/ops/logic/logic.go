// Package logic mutates conditions, and the operators &&, || and !.
package logic

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// Family holds the operators. Each adds itself where it is declared.
var Family site.Family

var binaryExpr = (*ast.BinaryExpr)(nil)

// logical returns n's expression, and whether it is a && or a || that is worth mutating. One with a
// constant operand is not: that is a build setting, such as "debug" or a test of runtime.GOOS.
func logical(n site.Node) (*ast.BinaryExpr, bool) {
	e := n.Node().(*ast.BinaryExpr)
	return e, site.IsLogical(e) && n.Constant(e.X) == nil && n.Constant(e.Y) == nil && !n.Unimportant()
}
