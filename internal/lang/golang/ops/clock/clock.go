// Package clock mutates readings of the clock, and comparisons with them. reading.go finds the
// readings, and limit.go works out whether a comparison checks an expiry or a start time.
package clock

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// Family holds the operators. Each adds itself where it is declared.
var Family site.Family

var (
	callExpr   = (*ast.CallExpr)(nil)
	binaryExpr = (*ast.BinaryExpr)(nil)
)
