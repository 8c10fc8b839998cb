package guard

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// This file finds the refusals of handlers that have no response writer in sight: they return their answer, or give
// it to something of the project's own.

// refusalKey is the key of the fact that a function always returns a 4xx answer, or that a variable holds one.
type refusalKey struct{ object any }

var refusalNames = catalog.Go("statement.results")

// returnsRefusal reports whether the statement n returns a 4xx answer as a value.
func returnsRefusal(n site.Node) bool {
	stmt, ok := n.Node().(*ast.ReturnStmt)
	return ok && slices.ContainsFunc(stmt.Results, func(e ast.Expr) bool { return isRefusalValue(n, e) })
}

// isRefusalValue reports whether expr is a 4xx answer: it is made with such a status, or is named after one.
func isRefusalValue(n site.Node, expr ast.Expr) bool {
	if _, basic := n.TypeOf(expr).Underlying().(*types.Basic); basic {
		return false
	}
	known := func(object types.Object) bool {
		_, ok := n.Package.Subject.Facts.Load(refusalKey{refusal.Identity(object)})
		return ok || site.IsGlobal(object) && refusalNames.Has(object.Name())
	}
	switch e := ast.Unparen(expr).(type) {
	case *ast.UnaryExpr:
		return isRefusalValue(n, e.X)
	case *ast.CompositeLit:
		return refusalNames.Has(site.NameOfType(n.TypeOf(e))) || slices.ContainsFunc(e.Elts, func(element ast.Expr) bool {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				return isClientStatus(n, pair.Value, nameOf(pair.Key))
			}
			return isClientStatus(n, element, "")
		})
	case *ast.CallExpr:
		return givesStatus(n, e) || n.Callee(e) != nil && known(n.Callee(e)) || isCall(receiverOf(e)) && isRefusalValue(n, receiverOf(e))
	}
	return n.ObjectOf(expr) != nil && known(n.ObjectOf(expr))
}

var statusNames = catalog.Go("statement.status_names")

// isClientStatus reports whether expr is a 4xx status. A bare number is one only in a place that is named for it.
func isClientStatus(n site.Node, expr ast.Expr, place string) bool {
	return intOf(n, expr)/100 == 4 && (statusNames.In(nameOf(expr)) || statusNames.In(place))
}

// givesStatus reports whether an argument of call is a 4xx status.
func givesStatus(n site.Node, call *ast.CallExpr) bool {
	signature := signatureOf(n.TypeOf(call.Fun))
	for i, arg := range call.Args {
		if signature != nil && i < signature.Params().Len() && isClientStatus(n, arg, signature.Params().At(i).Name()) {
			return true
		}
	}
	return false
}

// answersIndirectly reports whether the statement n, under a guard, returns a 4xx answer, or gives a failure to a call
// and returns. last is that return.
func answersIndirectly(n site.Node) (last site.Node, ok bool) {
	last = refusal.WithReturn(n)
	if !n.Guarded() || last.Terminates() || !followed(last) || guardsPointer(n) || taken(n.Up()) {
		return n, false
	}
	call := n.StatementCall()
	return last, returnsRefusal(n) || call != nil && last != n && !n.IsLogging(call) && reportsFailure(n, call)
}

// reportsFailure reports whether call is given a 4xx status or, on behalf of a request, an error or its message.
func reportsFailure(n site.Node, call *ast.CallExpr) bool {
	if givesStatus(n, call) {
		return true
	}
	if !seesRequest(n) && !isSuspect(n) || usesWriter(n, call) || n.IsCleanup(call) || afterForward(n) || serverFaults.In(nameOf(call)) {
		return false
	}
	return len(call.Args) > 0 && answerNames.Has(nameOf(call)) ||
		slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return site.IsError(n.TypeOf(arg)) && refusal.IsNewError(n, arg) })
}

// findRefusalValues stores a fact for each function and variable of the package that stands for a 4xx answer.
func findRefusalValues(p *site.Package) {
	for _, root := range p.Files {
		for n := range root.All((*ast.ValueSpec)(nil)) {
			eachBinding(n, func(target types.Object, value ast.Expr) {
				if target != nil && site.IsGlobal(target) && isRefusalValue(n, value) {
					p.Subject.Facts.Store(refusalKey{refusal.Identity(target)}, true)
				}
			})
		}
	}
	refusal.UntilSettled(p, func(fn site.Function) bool {
		returns := slices.Collect(refusal.Inside(fn, returnStmt))
		always := len(returns) > 0 && !slices.ContainsFunc(returns, func(n site.Node) bool { return !returnsRefusal(n) })
		if always {
			p.Subject.Facts.Store(refusalKey{refusal.Identity(fn.Object)}, true)
		}
		return always
	})
}
