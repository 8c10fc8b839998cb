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
			if (singlesOut(n, check, part, true) || withholds(n, check, part) || isOutOfRange(n, part)) && !holds(part, func(e ast.Expr) bool { return site.IsError(n.TypeOf(e)) }) {
				force(n.At(part), false)
			}
		}
		return
	}
	parts := operands(check.Cond, token.LAND)
	if len(n.Work(check.Body)) == 0 || refusesOutright(n.At(check.Body)) || len(parts) == 1 && otherwiseRefuses(n, check) {
		return
	}
	if decideYesCase(n, parts, check.Body.List) {
		return
	}
	for _, part := range parts {
		switch {
		case (grants(n, check, part) || admits(n, part) || isListed(n, check, part)) && !returnsVerdict(n, check), widensList(n, check, part), matchesRequest(n, check, part), protectsSlice(n, check, part):
			force(n.At(part), true)
		case withholds(n, check, part) && !taken(n) && !onlyLeavesIn(n, check):
			force(n.At(part), false)
		}
	}
}

// decideYesCase adds a mutant for each of the conditions that must all hold for the statements of body to say yes. It
// reports whether they do say yes. With one condition, the mutant would repeat that of the refusal that follows.
func decideYesCase(n site.Node, parts []ast.Expr, body []ast.Stmt) bool {
	if len(parts) < 2 || !anyOf(n, body, saysYes) && !anyOf(n, body, raisesFlag) {
		return false
	}
	forceEach(n, parts, true)
	return true
}

// forceEach gives the value to each of the operands in turn, but not to one that only makes the next safe to evaluate.
func forceEach(n site.Node, parts []ast.Expr, value bool) {
	for i, part := range parts {
		_, found := part.(*ast.Ident)
		test, compares := part.(*ast.BinaryExpr)
		prepares := found && len(catalog.Words(nameOf(part))) == 1 && !isStanding(nameOf(part)) || compares && (n.IsNil(test.Y) || measured(n, test.X) != nil)
		if i == len(parts)-1 || !prepares {
			force(n.At(part), value)
		}
	}
}

// onlyLeavesIn reports whether the body of check is a continue, a break or a bare return, which is a site of refusal.skip.
func onlyLeavesIn(n site.Node, check *ast.IfStmt) bool {
	work := n.Work(check.Body)
	_, branches := work[0].(*ast.BranchStmt)
	ending := endingOf(check)
	return len(work) == 1 && (branches || ending != nil && len(ending.Results) == 0) && singlesOut(n, check, check.Cond, true)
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
