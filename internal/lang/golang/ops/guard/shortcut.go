package guard

import (
	"go/ast"
	"slices"

	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.shortcut", Revision: 1, Doc: `Takes out an early yes in a check or a middleware that refuses further
down: a guarded "return nil", "return true" or call of the next handler. If no
test notices, the way around the check is untested.`,
	Nodes: []ast.Node{returnStmt},
	Find: func(n site.Node) {
		check := guardingIf(n)
		if check == nil || inLoop(n) || n.Terminates() || taken(n) || guardsPointer(n) || n.Unimportant() {
			return
		}
		if first, ok := earlyYes(n); ok && !taken(first) && bypassesCheck(n, check) {
			skip(first, n)
		}
	},
})

// earlyYes reports whether the return statement n lets its input in. first is where that yes starts.
func earlyYes(n site.Node) (first site.Node, ok bool) {
	fn, results := n.Function(), n.Node().(*ast.ReturnStmt).Results
	if passesOn(n) {
		return n, true
	}
	for _, before := range earlier(n) {
		if (passesOn(before) || acceptsLikeEnding(before)) && refusal.WithReturn(before) == n {
			return before, true
		}
	}
	if d, decides := deciderOf(fn); decides {
		return n, d.named && len(results) == fn.Signature.Results().Len() && isBool(n, results[boolResult(fn.Signature)], d.yes)
	}
	last := len(results) - 1
	if last < 0 || !n.IsNil(results[last]) || !site.IsError(fn.Signature.Results().At(last).Type()) {
		return n, false
	}
	return n, checkNames.Starts(fn.Name) && last == 0 || guardingIf(n) != nil && exempts(n, guardingIf(n))
}

// acceptsLikeEnding reports whether n hands the request over as the function's last statement does. That is its
// way to accept, whatever the callee is called.
func acceptsLikeEnding(n site.Node) bool {
	call, body := n.StatementCall(), n.Function().Body.List
	return call != nil && usesWriter(n, call) && !sends(n, call) && !isAnswer(n) && n.Text(call) == n.Text(body[len(body)-1]) &&
		!slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return isCall(e) || n.Constant(e) != nil })
}

// bypassesCheck reports whether a check comes after the if statement that holds the yes n. A plain no at the end
// of the function does not count: then n is the ordinary way to pass.
func bypassesCheck(n site.Node, guard *ast.IfStmt) bool {
	for after := range refusal.Inside(n.Function(), returnStmt, exprStmt, assignStmt) {
		if after.Node().Pos() < guard.End() || !after.InList() || rangesOverEmpty(after, guard) || slices.ContainsFunc(append(earlier(after), after), blamesServer) {
			continue
		}
		for _, s := range refusalsIn(after, after) {
			if s.Start < after.Offset(after.Node().Pos()) {
				continue // after is only a part of that refusal
			}
			returnsCheck := s.Operator == "refusal.delegate" || s.Operator == "refusal.verdict" && !isPlainNo(after)
			if s.Operator != "refusal.shortcut" && after.Guarded() || returnsCheck {
				return true
			}
		}
	}
	return false
}

func blamesServer(n site.Node) bool {
	a, _ := answerOf(n)
	return a.blamesServer()
}

func isPlainNo(n site.Node) bool {
	stmt, returns := n.Node().(*ast.ReturnStmt)
	return returns && !slices.ContainsFunc(stmt.Results, func(e ast.Expr) bool { return n.Constant(e) == nil && !n.IsNil(e) })
}

// rangesOverEmpty reports whether n is in a loop over a list that guard has found empty. The shortcut then saves
// time, and bypasses nothing.
func rangesOverEmpty(n site.Node, guard *ast.IfStmt) bool {
	for c := range n.Enclosing((*ast.RangeStmt)(nil)) {
		if n.Text(guard.Cond) == "len("+n.Text(c.Node().(*ast.RangeStmt).X)+") == 0" {
			return true
		}
	}
	return false
}
