// Package guard finds the ways of saying no that are more than one refusing statement: verdicts, skipped
// items, middleware, scopes of queries, validation rules and sanitisers. Its operators belong to the
// family refusal, and never repeat a site of package refusal.
//
// Each operator has a file of its name. These files answer the questions that several of them ask:
//
//	writers.go     is this value one by which a request is answered?
//	answers.go     does this call turn a request away?
//	forward.go     does this call pass a request on?
//	middleware.go  can this function turn a request away?
//	stores.go      does this middleware store a value for the handler?
//	chains.go      does this list of middleware hold a guard?
//	deciders.go    is this function's result a verdict?
//	uses.go        does a refusal depend on this boolean?
//	rights.go      does this condition ask for a right?
//	conditions.go  does this condition single out something bad?
//	lists.go       does this condition admit only what is allowed?
//	bounds.go      does this condition test a size?
//
// retire.go withdraws the sites of package refusal that turn out to refuse nothing.
package guard

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// Family holds the operators. Those that come first have the first claim on a statement.
var Family = site.Family{
	First: []string{"refusal.statement", "refusal.fallthrough", "refusal.verdict", "refusal.shortcut", "refusal.skip"},
	Analyze: func(p *site.Package) {
		findAnswerers(p)
		findRefusalValues(p)
		findMiddleware(p)
		findDeciders(p)
		retireNoise(p)
	},
}

var (
	assignStmt   = (*ast.AssignStmt)(nil)
	callExpr     = (*ast.CallExpr)(nil)
	compositeLit = (*ast.CompositeLit)(nil)
	exprStmt     = (*ast.ExprStmt)(nil)
	ifStmt       = (*ast.IfStmt)(nil)
	returnStmt   = (*ast.ReturnStmt)(nil)
)
