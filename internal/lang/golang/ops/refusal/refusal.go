// Package refusal finds the statements by which Go code says no. Each
// operator has a file; origin.go, trace.go and helpers.go hold what they know
// of errors and helpers, and remove.go the edits that they share.
package refusal

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// Family lists the operators, the more specific first.
var Family = site.Family{
	Operators: []*site.Operator{HTTP, Call, Abort, Collect, Pass, Return, Delegate, Deny},
	Study: func(p *site.Package) {
		studyAliases(p)
		studyMakers(p)
		studyHelpers(p)
	},
}

var (
	assignStmt = (*ast.AssignStmt)(nil)
	exprStmt   = (*ast.ExprStmt)(nil)
	returnStmt = (*ast.ReturnStmt)(nil)
	sendStmt   = (*ast.SendStmt)(nil)
)
