package guard

import (
	"go/ast"
	"go/types"
	"slices"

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

var (
	guardNames  = catalog.Go("attachment.guards")
	filterWords = catalog.Go("attachment.filters")
	nonGuards   = catalog.Go("attachment.non_guards")
)

// canRefuse reports whether a function or a variable of the subject is known to turn requests away.
func canRefuse(n site.Node, function types.Object) bool {
	_, ok := n.Package.Subject.Facts.Load(guardKey{refusal.Identity(function)})
	return ok
}

// isGuard reports whether expr is a middleware that can refuse, or a call that makes or applies one.
func isGuard(n site.Node, expr ast.Expr) bool {
	return middlewareIs(n, expr, canRefuse, func(name string) bool { return guardNames.In(name) || filterWords.In(name) })
}

// middlewareIs reports whether a fact is known of the middleware that expr names, makes or applies. Only where
// its code is out of sight does its name decide.
func middlewareIs(n site.Node, expr ast.Expr, known func(site.Node, types.Object) bool, named func(string) bool) bool {
	for range 8 { // a variable may be defined by itself
		if isChain(n.TypeOf(expr)) {
			return chainHas(n, expr, known, named)
		}
		if method, ok := expr.(*ast.SelectorExpr); ok && isChain(n.TypeOf(method.X)) && chainHas(n, method.X, known, named) {
			return true
		}
		switch e := ast.Unparen(expr).(type) {
		case *ast.CallExpr:
			if expr = e.Fun; n.IsConversion(e) {
				expr = e.Args[0]
			}
		case *ast.IndexExpr:
			expr = e.X
		default:
			if value := n.FirstValue(e); value != nil && !known(n, n.ObjectOf(e)) {
				expr = value
			}
		}
	}
	object := n.ObjectOf(expr)
	if object == nil || known(n, object) {
		return object != nil
	}
	fn, static := object.(*types.Func)
	if static && owned(n, fn) && (fn.Signature().Recv() == nil || !types.IsInterface(fn.Signature().Recv().Type())) {
		return false
	}
	if nonGuards.Has(object.Name()) {
		return false
	}
	return mentions(expr, named) || static && fn.Pkg() != nil && !owned(n, fn) && named(fn.Pkg().Name())
}

// findMiddleware stores the facts about the functions and variables of the package that middlewareIs asks for.
func findMiddleware(p *site.Package) {
	for _, root := range p.Files {
		for n := range root.All(exprStmt) {
			if call := n.StatementCall(); call != nil && n.CallsBuiltin(call, "panic") && n.Guarded() && !isUnreachable(n, call) && n.Function().Object != nil {
				p.Subject.Facts.Store(panicKey{refusal.Identity(n.Function().Object)}, true)
			}
		}
	}
	for more := true; more; more = findHolders(p) {
		findGuards(p)
		findStores(p)
	}
}

// findGuards stores a fact for each function of the package that can turn a request away.
func findGuards(p *site.Package) {
	refusal.UntilSettled(p, func(fn site.Function) bool {
		for n := range fn.At(fn.Body).All(assignStmt, exprStmt, ifStmt, returnStmt, callExpr, compositeLit) {
			if refusesRequest(n) {
				p.Subject.Facts.Store(guardKey{refusal.Identity(fn.Object)}, true)
				return true
			}
		}
		return false
	})
}

// servesRequests reports whether t is the type of a handler or of a middleware.
func servesRequests(t types.Type) bool {
	return member(t, "ServeHTTP") != nil || handlerSignature(t) != nil || shapeOf(t) != nil || isChain(t)
}

// refusesRequest reports whether n turns a request away, or brings in something that can.
func refusesRequest(n site.Node) bool {
	switch node := n.Node().(type) {
	case *ast.CompositeLit:
		return canRefuse(n, member(n.TypeOf(node), "ServeHTTP"))
	case *ast.CallExpr:
		return canRefuse(n, n.Callee(node)) || servesRequests(n.TypeOf(node)) && isGuard(n, node)
	case *ast.ReturnStmt:
		if len(node.Results) > 0 && shapeOf(n.TypeOf(node.Results[0])) != nil && isGuard(n, node.Results[0]) ||
			len(node.Results) > 0 && canRefuse(n, n.ObjectOf(node.Results[0])) {
			return true
		}
	}
	if a, ok := answerOf(n); ok {
		return !a.blamesServer() && !afterForward(n)
	}
	return isReturn(n) && failsBeforeForward(n)
}

// failsBeforeForward reports whether n returns an error or a 4xx status, in a function that would otherwise
// pass a request on.
func failsBeforeForward(n site.Node) bool {
	results := n.Node().(*ast.ReturnStmt).Results
	fails := slices.ContainsFunc(results, func(e ast.Expr) bool { return site.IsError(n.TypeOf(e)) || intOf(n, e)/100 == 4 })
	blamesServer := slices.ContainsFunc(results, func(e ast.Expr) bool { return intOf(n, e)/100 == 5 })
	return fails && !blamesServer && !passesOn(n) && !answersWell(n) && beforeForward(n)
}

// beforeForward reports whether n is in a function that passes requests on, and has not yet done so.
func beforeForward(n site.Node) bool {
	return !afterForward(n) && holds(n.Function().Body, func(e ast.Expr) bool {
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
