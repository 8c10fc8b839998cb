// Package clock breaks what code believes about the time. Each operator has a
// file; reading.go finds where the clock is read, and limit.go what it is
// compared with.
package clock

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// Family holds the operators. Each adds itself, in its own file.
var Family site.Family

var (
	callExpr   = (*ast.CallExpr)(nil)
	binaryExpr = (*ast.BinaryExpr)(nil)
)
