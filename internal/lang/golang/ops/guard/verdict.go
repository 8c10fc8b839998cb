package guard

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.verdict", Revision: 1, Doc: `Makes a verdict say yes: a final "return false" in a function that
decides, each operand of a condition that it returns, a constant such as Deny,
or a result such as Result{Allowed: false}. Skips a guarded return of -1 or of a
zero value that turns away a bad input. In an if, forces an operand that asks
for a right or a secret, that is one of several reasons to refuse, or one of
several conditions for a yes.`,
	Nodes: []ast.Node{(*ast.File)(nil)},
	Find: func(n site.Node) {
		// A condition gets a site only if the returns around it have none, so they go first.
		for stmt := range n.All(returnStmt) {
			decideReturn(stmt, stmt.Node().(*ast.ReturnStmt).Results)
		}
		for stmt := range n.All(assignStmt) {
			decideFlag(stmt)
		}
		for check := range n.All(ifStmt) {
			decideCondition(check, check.Node().(*ast.IfStmt))
		}
		for clause := range n.All((*ast.CaseClause)(nil)) {
			if c := clause.Node().(*ast.CaseClause); len(c.List) == 1 {
				decideYesCase(clause, operands(c.List[0], token.LAND), c.Body)
			}
		}
	},
})

// decideReturn adds the mutants of the return statement n.
func decideReturn(n site.Node, results []ast.Expr) {
	if len(results) == 0 {
		decideBareReturn(n)
		return
	}
	if len(results) != n.Function().Signature.Results().Len() || !n.InList() || taken(n) || n.Unimportant() {
		return
	}
	// An error that is returned too would still refuse.
	if slices.ContainsFunc(results, func(e ast.Expr) bool { return site.IsError(n.TypeOf(e)) }) || refusal.IsHelper(n.Function()) {
		return
	}
	for _, result := range results {
		if no, yes := denialIn(n, result); no != nil {
			sayYes(n, no, yes)
			return
		}
	}
	if d, ok := deciderOf(n.Function()); ok {
		decideYes(n, results, d)
	} else if turnsAway(n, results) {
		skip(n, n)
	}
}

// sayYes adds a mutant in which the return statement n has yes in place of its part no.
func sayYes(n site.Node, no ast.Node, yes string) {
	edited := textWith(n, no, yes)
	n.Replace(edited, n.Around(n.Node(), "if "+weave.Fire+" { "+site.Flatten([]byte(edited))+" }; ", ""))
}

// decideYes adds the mutants of the return statement n of a decider.
func decideYes(n site.Node, results []ast.Expr, d decider) {
	verdict := results[boolResult(n.Function().Signature)]
	if n.Constant(verdict) == nil {
		forceOperands(n, verdict, d.yes)
		return
	}
	// A yes that comes with a nil value would only crash the caller.
	empty := slices.ContainsFunc(results[:len(results)-1], n.IsNil)
	switch {
	case isBool(n, verdict, d.yes), len(n.Function().Body.List) == 1 && !n.Guarded():
	case len(results) > 1 && n.Guarded() && !n.Terminates():
		skip(n, n)
	case !empty && n.Removable(verdict):
		sayYes(n, verdict, n.Bool(d.yes))
	}
}

// forceOperands adds a mutant for each operand of verdict that can say no by itself.
func forceOperands(n site.Node, verdict ast.Expr, yes bool) {
	parts := operands(verdict, joining(yes))
	for i, part := range parts {
		if call, ok := part.(*ast.CallExpr); ok && len(parts) == 1 && len(n.Function().Body.List) == 1 {
			if _, decides := n.Package.Subject.Facts.Load(deciderKey{refusal.Identity(n.Callee(call))}); decides {
				continue // this is only another name for that function, which has the sites
			}
		}
		if i == len(parts)-1 || !protectsNext(n, part) {
			n.At(part).Force(yes)
		}
	}
}

// protectsNext reports whether an operand is like p != nil, without which the next could only crash.
func protectsNext(n site.Node, operand ast.Expr) bool {
	test, ok := operand.(*ast.BinaryExpr)
	return ok && n.IsNil(test.Y) && !site.IsError(n.TypeOf(test.X))
}

var (
	denials     = catalog.Go("verdict.denials")
	approvals   = catalog.Go("verdict.approvals")
	verdictKeys = catalog.Go("verdict.fields")
)

// denialIn returns the part of a result that says no by its name, such as Deny or the false of
// Result{Allowed: false}, and the text that says yes.
func denialIn(n site.Node, result ast.Expr) (no ast.Node, yes string) {
	if address, ok := result.(*ast.UnaryExpr); ok && address.Op == token.AND {
		result = address.X
	}
	if literal, ok := result.(*ast.CompositeLit); ok {
		for _, element := range literal.Elts {
			pair, ok := element.(*ast.KeyValueExpr)
			if !ok {
				break
			}
			if verdictKeys.Has(nameOf(pair.Key)) && isBool(n, pair.Value, false) && n.Removable(pair.Value) {
				return pair.Value, n.Bool(true)
			}
			if no, yes := denialIn(n, pair.Value); no != nil {
				return no, yes
			}
		}
	}
	denial, ok := n.ObjectOf(result).(*types.Const)
	if !ok || denial.Pkg() == nil || site.NameOfType(denial.Type()) == "" || !denials.In(denial.Name()) {
		return nil, ""
	}
	_, qualified := result.(*ast.SelectorExpr)
	for _, name := range denial.Pkg().Scope().Names() {
		other, ok := denial.Pkg().Scope().Lookup(name).(*types.Const)
		if ok && types.Identical(other.Type(), denial.Type()) && approvals.Ends(name) && !denials.In(name) && !negations.In(name) &&
			(qualified && other.Exported() || !qualified && n.Visible(other)) {
			return site.LastName(result), name
		}
	}
	return nil, ""
}

// turnsAway reports whether the return statement n, in a function that is no decider, gives a bad input the
// result that means no.
func turnsAway(n site.Node, results []ast.Expr) bool {
	if guardingIf(n) == nil || n.Terminates() || guardsPointer(n) {
		return false
	}
	last, signature := results[len(results)-1], n.Function().Signature
	if slices.ContainsFunc(results, func(e ast.Expr) bool { return intOf(n, e) == -1 }) {
		return !orders(n.Function()) && !site.IsError(signature.Results().At(len(results)-1).Type())
	}
	// A nil error alone is a yes.
	no := isBool(n, last, false) || n.IsNil(results[0]) && !site.IsError(signature.Results().At(0).Type())
	nothing := signature.Results().Len() > 1 || !site.IsError(signature.Results().At(0).Type())
	nothing = nothing && !slices.ContainsFunc(results, func(e ast.Expr) bool { return !isNothing(n, e) })
	return (no || nothing) && (checksLength(n) || protectsIndex(n) || isSuspect(n)) || len(results) > 1 && nothing && isBool(n, last, false) && parses(n.Function())
}

var parsers = catalog.Go("verdict.parsers")

// parses reports whether fn takes a text apart, so that its false means that the text is malformed.
func parses(fn site.Function) bool {
	return parsers.Starts(fn.Name) && slices.ContainsFunc(slices.Collect(fn.Signature.Params().Variables()), func(v *types.Var) bool { return isText(v.Type()) })
}

// orders reports whether fn is a comparison, whose -1 means "less".
func orders(fn site.Function) bool {
	for n := range refusal.Inside(fn, returnStmt) {
		if results := n.Node().(*ast.ReturnStmt).Results; len(results) == 1 && intOf(n, results[0]) == 1 {
			return true
		}
	}
	// strings.Map and its kin drop a rune for -1.
	return fn.Signature.Results().Len() == 1 && types.Identical(fn.Signature.Results().At(0).Type(), types.Typ[types.Rune])
}
