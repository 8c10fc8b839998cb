// Package compare mutates comparisons.
package compare

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// Family holds the operators. Each adds itself where it is declared.
var Family site.Family

var binaryExpr = (*ast.BinaryExpr)(nil)
