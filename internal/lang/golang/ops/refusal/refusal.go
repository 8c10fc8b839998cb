// Package refusal finds the statements by which Go code refuses an input, and removes each. origin.go
// and trace.go work out where a returned error comes from, factories.go and helpers.go find the
// functions that only build errors or only refuse, and remove.go has the edits.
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
	Analyze: func(p *site.Package) {
		findAliases(p)
		findFactories(p)
		findHelpers(p)
	},
}

var (
	assignStmt = (*ast.AssignStmt)(nil)
	exprStmt   = (*ast.ExprStmt)(nil)
	returnStmt = (*ast.ReturnStmt)(nil)
	sendStmt   = (*ast.SendStmt)(nil)
)
