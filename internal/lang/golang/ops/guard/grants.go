package guard

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// This file finds the verdicts that are conditions of an if, where no statement says no.

// decideCondition adds a mutant for each operand of check that is a verdict of its own.
func decideCondition(n site.Node, check *ast.IfStmt) {
	if parts := operands(check.Cond, token.LOR); len(parts) > 1 && refusesOutright(n.At(check.Body)) {
		// The refusal's own mutant is caught by a test of any one reason.
		for _, part := range parts {
			if singlesOut(n, check, part, true) && !holds(part, func(e ast.Expr) bool { return site.IsError(n.TypeOf(e)) }) {
				force(n.At(part), false)
			}
		}
		return
	}
	parts := operands(check.Cond, token.LAND)
	if len(n.Work(check.Body)) == 0 || refusesOutright(n.At(check.Body)) || len(parts) == 1 && otherwiseRefuses(n, check) {
		return
	}
	for _, part := range parts {
		if grants(n, check, part) && !returnsVerdict(n, check) || matchesRequest(n, check, part) || protectsSlice(n, check, part) {
			force(n.At(part), true)
		}
	}
}

// force adds a mutant, on a row of its own, that gives the condition n a fixed value.
func force(n site.Node, value bool) {
	if count := len(n.Sites); !taken(n) {
		if n.Force(value); len(n.Sites) > count {
			ownRow(n)
		}
	}
}

// refusesOutright reports whether a statement of the block n is a refusal.
func refusesOutright(n site.Node) bool {
	return slices.ContainsFunc(n.Node().(*ast.BlockStmt).List, func(stmt ast.Stmt) bool {
		inner := n.At(stmt)
		return (isReturn(inner) || callOf(inner) != nil) && taken(inner)
	})
}

// otherwiseRefuses reports whether a refusal follows if check fails, whose own mutant lets the input through.
func otherwiseRefuses(n site.Node, check *ast.IfStmt) bool {
	if check.Else != nil {
		return taken(n.At(check.Else)) && slices.ContainsFunc(check.Body.List, func(stmt ast.Stmt) bool { return passesOn(n.At(stmt)) })
	}
	next, more := n.Next()
	return more && endingOf(check) != nil && (isReturn(next) || callOf(next) != nil) && taken(next)
}

// endingOf returns the return statement that ends the body of check, or nil.
func endingOf(check *ast.IfStmt) *ast.ReturnStmt {
	ending, _ := check.Body.List[len(check.Body.List)-1].(*ast.ReturnStmt)
	return ending
}

// returnsVerdict reports whether check only picks the yes of a function whose refusals are sites already.
func returnsVerdict(n site.Node, check *ast.IfStmt) bool {
	ending := endingOf(check)
	if ending == nil || len(operands(check.Cond, token.LAND)) > 1 {
		return false
	}
	_, decides := deciderOf(n.Function())
	_, yes := earlyYes(n.At(ending))
	return decides || yes
}

var standings = catalog.Go("verdict.standings")

// grants reports whether cond is true only for someone who has a right or knows a secret.
func grants(n site.Node, check *ast.IfStmt, cond ast.Expr) bool {
	if test, ok := cond.(*ast.BinaryExpr); ok {
		secret := comparesSecret(n, test.X) && intOf(n, test.Y) == 1
		role := rights.Ends(nameOf(test.X)) && (standings.In(nameOf(test.Y)) || standings.In(stringOf(n, test.Y)))
		// In a loop, the test of an owner leaves items out, which is a site of refusal.skip.
		owner := (isOwner(test.X) || isOwner(test.Y)) && n.Constant(test.Y) == nil && !n.IsNil(test.Y) && !inLoop(n)
		return test.Op == token.EQL && (secret || role || owner)
	}
	name := nameOf(cond)
	call, calls := cond.(*ast.CallExpr)
	if calls {
		if d, ok := deciderCalledBy(n, call); ok && d.yes && (rights.In(name) || secrets.In(name)) || comparesSecret(n, call) {
			return true
		}
	}
	return isStanding(name) && singlesOut(n, check, cond, false)
}

// isStanding reports whether a boolean of that name says that someone has a right, as isAdmin does.
func isStanding(name string) bool {
	return standings.Ends(name) && (len(catalog.Words(name)) == 1 || questionWords.In(name)) && !settings.In(name) && !negations.In(name)
}

// matchesRequest reports whether cond is like "found.Token == token" in a lookup, which returns found if it is
// what was asked for, and else nothing.
func matchesRequest(n site.Node, check *ast.IfStmt, cond ast.Expr) bool {
	test, ok := cond.(*ast.BinaryExpr)
	ending := endingOf(check)
	next, more := n.Next()
	if !ok || test.Op != token.EQL || ending == nil || len(ending.Results) == 0 || !more || !isReturn(next) || inLoop(n) {
		return false
	}
	matches := func(field, asked ast.Expr) bool {
		selector, ok := field.(*ast.SelectorExpr)
		param, _ := n.ObjectOf(asked).(*types.Var)
		return ok && n.Same(selector.X, ending.Results[0]) && param != nil && param.Kind() == types.ParamVar
	}
	otherwise := next.Node().(*ast.ReturnStmt).Results
	return len(otherwise) > 0 && isNothing(n, otherwise[0]) && !refusal.MakesError(next) && (matches(test.X, test.Y) || matches(test.Y, test.X))
}

// protectsSlice reports whether cond is like "len(text) >= 2", and check then cuts both ends off that text. An
// input that is too short is the classic way to crash a parser.
func protectsSlice(n site.Node, check *ast.IfStmt, cond ast.Expr) bool {
	test, ok := cond.(*ast.BinaryExpr)
	if !ok || !(test.Op == token.GEQ && intOf(n, test.Y) >= 2 || test.Op == token.GTR && intOf(n, test.Y) >= 1) {
		return false
	}
	text := measured(n, test.X)
	return text != nil && isText(n.TypeOf(text)) && holds(check.Body, func(e ast.Expr) bool {
		cut, ok := e.(*ast.SliceExpr)
		return ok && n.Same(cut.X, text) && cut.Low != nil && cut.High != nil
	})
}
