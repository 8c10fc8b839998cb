// Package compare mutates comparisons.
package compare

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// Family lists the operators.
var Family = site.Family{Operators: []*site.Operator{Negate, Boundary}}

var binaryExpr = (*ast.BinaryExpr)(nil)
