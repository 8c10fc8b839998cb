package guard

import (
	"go/ast"
	"go/types"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

type (
	// guardKey is the key of the fact that a function can turn a request away, or makes a handler that can.
	guardKey struct{ function any }
	// panicKey is the key of the fact that a function panics under some condition.
	panicKey struct{ function any }
)

var guardNames = catalog.Go("attachment.guards")

// canRefuse reports whether a function of the subject is known to turn requests away.
func canRefuse(n site.Node, function types.Object) bool {
	_, ok := n.Package.Subject.Facts.Load(guardKey{refusal.Identity(function)})
	return ok
}

// isGuard reports whether expr is a middleware that can refuse, or a call that makes or applies one. Only where
// its code is out of sight does its name decide.
func isGuard(n site.Node, expr ast.Expr) bool {
	for range 8 { // a variable may be defined by itself
		if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok {
			if expr = call.Fun; n.IsConversion(call) {
				expr = call.Args[0]
			}
		} else if value := n.FirstValue(expr); value != nil && !canRefuse(n, n.ObjectOf(expr)) {
			expr = value
		}
	}
	object := n.ObjectOf(expr)
	if object == nil || canRefuse(n, object) {
		return object != nil
	}
	fn, static := object.(*types.Func)
	if static && owned(n, fn) && (fn.Signature().Recv() == nil || !types.IsInterface(fn.Signature().Recv().Type())) {
		return false
	}
	return mentions(expr, guardNames.In) || static && !owned(n, fn) && guardNames.In(fn.Pkg().Name())
}

// findGuards stores a fact for each function of the package that can turn a request away.
func findGuards(p *site.Package) {
	for _, root := range p.Files {
		for n := range root.All(exprStmt) {
			if call := n.StatementCall(); call != nil && n.CallsBuiltin(call, "panic") && n.Guarded() && !isUnreachable(n, call) && n.Function().Object != nil {
				p.Subject.Facts.Store(panicKey{refusal.Identity(n.Function().Object)}, true)
			}
		}
	}
	refusal.UntilSettled(p, func(fn site.Function) bool {
		for n := range fn.At(fn.Body).All(assignStmt, exprStmt, returnStmt, callExpr, (*ast.CompositeLit)(nil)) {
			if refusesRequest(n) {
				p.Subject.Facts.Store(guardKey{refusal.Identity(fn.Object)}, true)
				return true
			}
		}
		return false
	})
}

// refusesRequest reports whether n turns a request away, or brings in something that can.
func refusesRequest(n site.Node) bool {
	switch node := n.Node().(type) {
	case *ast.CompositeLit:
		return canRefuse(n, member(n.TypeOf(node), "ServeHTTP"))
	case *ast.CallExpr:
		t := n.TypeOf(node)
		return canRefuse(n, n.Callee(node)) || (member(t, "ServeHTTP") != nil || handlerSignature(t) != nil || shapeOf(t) != nil) && isGuard(n, node)
	case *ast.ReturnStmt:
		if len(node.Results) == 1 && canRefuse(n, n.ObjectOf(node.Results[0])) {
			return true
		}
	}
	if a, ok := answerOf(n); ok {
		return !a.blamesServer() && !afterForward(n)
	}
	return isReturn(n) && failsBeforeForward(n)
}

// failsBeforeForward reports whether n returns an error, in a function that would otherwise pass a request on.
func failsBeforeForward(n site.Node) bool {
	results, fn := n.Node().(*ast.ReturnStmt).Results, n.Function()
	if len(results) == 0 || !site.IsError(n.TypeOf(results[len(results)-1])) || passesOn(n) || answersWell(n) {
		return false
	}
	return !afterForward(n) && holds(fn.Body, func(e ast.Expr) bool {
		call, ok := e.(*ast.CallExpr)
		return ok && forwards(n, call)
	})
}

// afterForward reports whether the request has been passed on by the time n runs. What n does then is report a
// failure, too late to prevent anything.
func afterForward(n site.Node) bool {
	for call := range refusal.Inside(n.Function(), callExpr) {
		if call.Node().End() < n.Node().Pos() && !call.Guarded() && forwards(call, call.Node().(*ast.CallExpr)) {
			return true
		}
	}
	return false
}
