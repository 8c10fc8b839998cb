package guard

import (
	"cmp"
	"go/ast"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// An answer is a call that turns a request away.
type answer struct {
	// status is the HTTP status, or 0 if the code does not show it.
	status int64
	// aborts says that the call keeps later handlers from running, as gin's Abort does.
	aborts bool
	// silent says that it sends nothing.
	silent bool
}

// blamesServer reports whether the answer owns up to a fault, and so does not judge the request.
func (a answer) blamesServer() bool { return a.status >= 500 }

// answerKey is the key of the answer that a function of the subject always gives.
type answerKey struct{ function any }

var (
	abortMethods = catalog.Go("statement.abort_methods")
	answerNames  = catalog.Go("statement.answers")
	serverFaults = catalog.Go("statement.server_faults")
)

// statusIn returns the HTTP status that call names, such as http.StatusForbidden, or 0.
func statusIn(n site.Node, call *ast.CallExpr) (status int64) {
	holds(call, func(e ast.Expr) bool {
		if code := intOf(n, e); 100 <= code && code <= 599 && strings.HasPrefix(nameOf(e), "Status") {
			status = code
		}
		return status != 0
	})
	for _, arg := range call.Args {
		if code := intOf(n, arg); status == 0 && 200 <= code && code <= 599 && (onWriter(n, call) || refusal.SendsFailure(n, call) || nameOf(call) == "Error") {
			status = code
		}
	}
	return status
}

// answerOf reports whether the statement n turns a request away.
func answerOf(n site.Node) (answer, bool) {
	call := callOf(n)
	if call == nil || n.IsLogging(call) && !onWriter(n, call) {
		return answer{}, false
	}
	if known, ok := n.Package.Subject.Facts.Load(answerKey{refusal.Identity(n.Callee(call))}); ok {
		a := known.(answer)
		// The function may send whatever status it is given.
		for _, arg := range call.Args {
			if code := intOf(n, arg); a.status == 0 && 200 <= code && code <= 599 {
				return answer{status: code, aborts: a.aborts}, code >= 400
			}
		}
		return a, true
	}
	if !usesWriter(n, call) {
		return answer{}, false
	}
	a, name := answer{status: statusIn(n, call)}, nameOf(call)
	a.aborts = onWriter(n, call) && abortMethods.Has(name)
	switch {
	case slices.Contains(catalog.Words(name), "redirect"):
		return a, redirectsAway(n, call)
	case a.status == 200 && passesError(n, call): // some APIs put every failure in the body
	case a.status != 0:
		return a, a.status >= 400
	case a.aborts:
		a.silent = len(call.Args) == 0
		return a, !a.silent || !slices.ContainsFunc(earlier(n), answersWell)
	case refusal.Rejects(n), refusal.SendsFailure(n, call):
		return a, true
	}
	if serverFaults.In(name) || slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return serverFaults.In(nameOf(e)) }) {
		a.status = 500
	}
	// With no status to go by, the call must look like a refusal, and end the handler.
	ends := isReturn(n) || refusal.WithReturn(n) != n
	return a, ends && n.Guarded() && inHandler(n) && !refusal.MakesError(n) && looksLikeRefusal(n, call)
}

// looksLikeRefusal reports whether call is named or is given a failure, or is what a middleware does with a bad
// request instead of passing it on.
func looksLikeRefusal(n site.Node, call *ast.CallExpr) bool {
	named := func(e ast.Expr) bool { return isCall(e) && answerNames.Has(nameOf(e)) }
	return named(call) || slices.ContainsFunc(call.Args, named) || passesError(n, call) ||
		(isSuspect(n) || lacksUser(n)) && !forwards(n, call) && beforeForward(n) && !slices.ContainsFunc(later(n), passesOn)
}

// answersWell reports whether the statement n sends an answer that is no refusal.
func answersWell(n site.Node) bool {
	call := callOf(n)
	if call == nil || !sends(n, call) {
		return false
	}
	_, refuses := answerOf(n)
	return !refuses
}

// passesError reports whether call is given an error, or something made from one.
func passesError(n site.Node, call *ast.CallExpr) bool {
	return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		return strings.HasPrefix(nameOf(arg), "Err") || holds(arg, func(e ast.Expr) bool { return site.IsError(n.TypeOf(e)) })
	})
}

// findAnswerers stores a fact for each function that turns every request away, such as a project's own
// forbidden(w, r).
func findAnswerers(p *site.Package) {
	refusal.UntilSettled(p, func(fn site.Function) bool {
		a, ok := alwaysAnswers(fn)
		if ok {
			p.Subject.Facts.Store(answerKey{refusal.Identity(fn.Object)}, a)
		}
		return ok
	})
}

func alwaysAnswers(fn site.Function) (all answer, ok bool) {
	if !handles(fn.Signature) {
		return all, false
	}
	all.silent = true
	for _, stmt := range fn.Body.List {
		n := fn.At(stmt)
		a, refuses := answerOf(n)
		if call := callOf(n); !refuses && call != nil && !n.IsLogging(call) && statusIn(n, call) >= 400 {
			a, refuses = answer{status: statusIn(n, call)}, true // as in builder.WithStatus(http.StatusForbidden)
		}
		// A redirect to the login that has no guard may as well follow a logout, so it takes the function's name too.
		if refuses && (a.status/100 != 3 || loginPages.Has(fn.Name) || answerNames.Has(fn.Name)) {
			all, ok = all.and(a), true
		} else if !ok && mayAccept(n) {
			return all, false
		}
	}
	return all, ok
}

// and returns the answer that results if b is given after a.
func (a answer) and(b answer) answer {
	return answer{status: cmp.Or(a.status, b.status), aborts: a.aborts || b.aborts, silent: a.silent && b.silent}
}

// mayAccept reports whether the statement n can pass the request on, or return without having turned it away.
func mayAccept(n site.Node) bool {
	for inner := range n.All(returnStmt, exprStmt) {
		if passesOn(inner) || isReturn(inner) && !slices.ContainsFunc(append(earlier(inner), inner), isAnswer) {
			return true
		}
	}
	return false
}

func isAnswer(n site.Node) bool {
	_, ok := answerOf(n)
	return ok
}
