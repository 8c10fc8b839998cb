package guard

import (
	"go/ast"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.statement", Revision: 1, Doc: `Lets a request through where a statement turns it away: a failure
sent by the project's own helper or returned as a value, a redirect to the login,
or gin's Abort. The return that follows goes too. If the request would then reach
no handler, the mutant calls the next one.
Also skips a call that cancels with a new error, and
a call of a function that only checks, and panics or answers if the check fails.`,
	Nodes: []ast.Node{assignStmt, exprStmt, ifStmt, returnStmt},
	Find: func(n site.Node) {
		if !n.InList() || n.Unimportant() {
			return
		}
		if last, _, ok := refusalFrom(n); ok {
			letThrough(n, last)
		} else if refusal.MakesError(n) && missedForward(n, n) != "" && !slices.ContainsFunc(earlier(n), isAnswer) {
			letThrough(n, n)
		} else if last, ok := answersIndirectly(n); ok {
			skip(n, last)
		} else if failsToUnwrap(n) && !taken(n) {
			skip(n, n)
		} else if call := n.StatementCall(); call != nil && !taken(n) && (cancels(n, call) || onlyChecks(n, call)) {
			skip(n, n)
		}
	},
})

// refusalFrom reports whether n is the first of the statements that together turn a request away. last is
// the return that ends them, or else the last of their answers.
func refusalFrom(n site.Node) (last site.Node, all answer, ok bool) {
	all, ok = answerOf(n)
	if !ok || slices.ContainsFunc(earlier(n), isAnswer) {
		return n, all, false
	}
	last, end := n, refusal.WithReturn(n)
	for next, more := n.Next(); more && callOf(next) != nil; next, more = next.Next() {
		if a, answers := answerOf(next); answers {
			last, all = next, all.and(a)
		}
	}
	if end != n {
		last = end
	}
	return last, all, true
}

// letThrough adds the mutant of the refusal from first to last. If another operator has a site there whose
// edit does not let the request through, this one takes its place.
func letThrough(first, last site.Node) {
	forward, others := missedForward(first, last), refusalsIn(first, last)
	if len(others) > 0 && forward == "" && !leavesAbort(first, last) {
		return
	}
	// A refusal with no guard is the whole job of its function, unless a yes has left before it.
	if !first.Guarded() && forward == "" && !hasEarlierYes(first) {
		return
	}
	for _, other := range others {
		other.Retired = true
	}
	if forward == "" {
		skip(first, last)
		return
	}
	if first.Function().Signature.Results().Len() > 0 {
		forward = "return " + forward
	}
	start, _ := first.Span(first.Node())
	_, end := last.Span(last.Node())
	after := " } else { " + forward + " }"
	first.Add(site.Edit{
		Start: start, End: end,
		Replacement: "if " + first.Bool(false) + " { " + string(first.Bytes[start:end]) + after,
		Patches:     []weave.Patch{{Start: start, End: end, Before: "if !" + weave.Fire + " { ", After: after}},
	})
}

// leavesAbort reports whether one of the statements from first to last aborts, and is in no site.
func leavesAbort(first, last site.Node) bool {
	for n := first; ; n, _ = n.Next() {
		if a, ok := answerOf(n); ok && a.aborts && !taken(n) {
			return true
		}
		if n == last {
			return false
		}
	}
}

func hasEarlierYes(n site.Node) bool { return slices.ContainsFunc(earlier(n), mayAccept) }

var accessors = catalog.Go("error.accessors")

// failsToUnwrap reports whether n returns an error from a function such as Unwrap(key). Package refusal takes any
// function of that name for an error's accessor, but those have no parameters.
func failsToUnwrap(n site.Node) bool {
	stmt, ok := n.Node().(*ast.ReturnStmt)
	if fn := n.Function(); !ok || !accessors.Has(fn.Name) || fn.Signature.Params().Len() == 0 || fn.Signature.Results().Len() < 2 || len(stmt.Results) < 2 {
		return false
	}
	last := stmt.Results[len(stmt.Results)-1]
	return site.IsError(n.TypeOf(last)) && (n.Guarded() || refusal.IsNewError(n, last))
}

var cancellers = catalog.Go("statement.cancellers")

// cancels reports whether call is like cancel(errTooLarge), under a condition.
func cancels(n site.Node, call *ast.CallExpr) bool {
	return (cancellers.Has(n.TypeOf(call.Fun).String()) || cancellers.Has(site.FullName(n.Callee(call)))) &&
		len(call.Args) == 1 && n.Guarded() && refusal.IsNewError(n, call.Args[0])
}

var checkVerbs = catalog.Go("statement.checks")

// onlyChecks reports whether call is like requireAdmin(c): it has no result, and is there to refuse.
func onlyChecks(n site.Node, call *ast.CallExpr) bool {
	callee := n.Callee(call)
	_, panics := n.Package.Subject.Facts.Load(panicKey{refusal.Identity(callee)})
	return len(n.Unpack(call)) == 0 && checkVerbs.Starts(nameOf(call)) && (len(call.Args) > 0 || receiverOf(call) != nil) &&
		(panics || canRefuse(n, callee))
}
