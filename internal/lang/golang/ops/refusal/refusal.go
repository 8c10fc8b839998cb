// Package refusal finds the statements by which Go code says no. Each
// operator has a file; origin.go, trace.go and helpers.go hold what they know
// of errors and helpers, and remove.go the edits that they share.
package refusal

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// Family holds the operators. The more specific run first, so that a statement
// which fits several is a site of the most specific only.
var Family = site.Family{
	First: []string{
		"refusal.http", "refusal.call", "refusal.abort", "refusal.collect",
		"refusal.pass", "refusal.return", "refusal.delegate", "refusal.deny",
	},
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
