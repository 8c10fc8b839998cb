package refusal

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.http", Revision: 1, Doc: `Skips http.Error, or any other answer with a 4xx or 5xx status,
together with the return that follows it; a guarded call of a handler named for
errors or denials, likewise; or a guarded assignment of such a status to a
variable that is then sent.`,
	Nodes: []ast.Node{assignStmt, exprStmt, returnStmt},
	Find: func(n site.Node) {
		if Rejects(n) {
			skip(n, WithReturn(n))
		} else if returnsStatus(n) || setsStatus(n) {
			skip(n, n)
		}
	},
})

// Rejects reports whether the statement n answers a request with a failure.
func Rejects(n site.Node) bool {
	call := n.StatementCall()
	if call == nil {
		return false
	}
	switch name := site.FullName(n.Callee(call)); {
	case refusingCalls.Has(name), refusingCalls.Has(site.LastName(call.Fun).String()):
		return true
	case name == "net/http.Error":
		return len(call.Args) < 3 || n.Constant(call.Args[2]) == nil || isFailure(n, call.Args[2])
	}
	return SendsFailure(n, call) || callsFailureHandler(n, call)
}

var handlerNames = catalog.Go("http.error_handlers")

// callsFailureHandler reports whether call is like "m.ErrorHandler.ServeHTTP(w, r)", under a condition
// and followed by a return. Such a handler is often supplied from outside, so there is no status to go
// by.
func callsFailureHandler(n site.Node, call *ast.CallExpr) bool {
	handler := ast.Unparen(call.Fun)
	if method, ok := handler.(*ast.SelectorExpr); ok && method.Sel.Name == "ServeHTTP" {
		handler = method.X
	}
	takes := func(name string) bool {
		return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return types.TypeString(n.TypeOf(arg), nil) == name })
	}
	return handlerNames.In(site.LastName(handler).String()) && takes("net/http.ResponseWriter") && takes("*net/http.Request") && n.Guarded() && WithReturn(n) != n
}

// returnsStatus reports whether n is like "return c.JSON(403, …)", or like "return
// http.StatusForbidden" under a condition.
func returnsStatus(n site.Node) bool {
	stmt, ok := n.Node().(*ast.ReturnStmt)
	return ok && slices.ContainsFunc(stmt.Results, func(operand ast.Expr) bool {
		if call, ok := ast.Unparen(operand).(*ast.CallExpr); ok {
			return holdsError(n.TypeOf(call)) && SendsFailure(n, call) && returnedBy(n).origin != made
		}
		return isNamedFailure(n, operand) && n.Guarded() && !n.Terminates() && returnedBy(n).origin == elsewhere
	})
}

// setsStatus reports whether n is like "status = http.StatusForbidden", under a condition and before a
// w.WriteHeader(status).
func setsStatus(n site.Node) bool {
	variable, value := guardedAssignment(n)
	if variable == nil || !isFailure(n, value) {
		return false
	}
	// If the variable starts as a failure too, n only chooses between two failures.
	for w, initial := range writes(n.Function(), variable) {
		if initial != nil && isFailure(n, initial) && !w.Guarded() {
			return false
		}
	}
	isVariable := func(status ast.Expr) bool { return n.ObjectOf(status) == variable }
	for call := range Inside(n.Function(), (*ast.CallExpr)(nil)) {
		if call.Node().Pos() > n.Node().Pos() && !Rejects(call.Up()) && sendsStatus(call, call.Node().(*ast.CallExpr), isVariable) {
			return true
		}
	}
	return false
}

var (
	statusNames  = catalog.Go("http.status_parameters")
	contextTypes = catalog.Go("http.responses")
)

// SendsFailure reports whether call hands a failure status to something that answers requests.
func SendsFailure(n site.Node, call *ast.CallExpr) bool {
	return sendsStatus(n, call, func(status ast.Expr) bool { return isFailure(n, status) })
}

// sendsStatus reports whether call answers a request with a status for which fits returns true.
func sendsStatus(n site.Node, call *ast.CallExpr, fits func(ast.Expr) bool) bool {
	signature, ok := n.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || n.IsConversion(call) {
		return false
	}
	operands := slices.Clone(call.Args)
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if inner, ok := method.X.(*ast.CallExpr); ok && sendsStatus(n, inner, fits) {
			return true // c.Status(403).Send(…)
		}
		operands = append(operands, method.X)
	}
	if !slices.ContainsFunc(operands, func(e ast.Expr) bool { return isResponseWriter(n.TypeOf(e)) }) {
		return false
	}
	for i, arg := range call.Args[:min(len(call.Args), signature.Params().Len())] {
		param := signature.Params().At(i)
		named := isNamedFailure(n, arg) || statusNames.In(param.Name()) || statusCalls.Has(site.LastName(call.Fun).String())
		if named && site.Is(param.Type(), types.IsInteger) && fits(arg) {
			return true
		}
	}
	return false
}

// isResponseWriter reports whether t is an http.ResponseWriter, or a web framework's context.
func isResponseWriter(t types.Type) bool {
	if method, _, _ := types.LookupFieldOrMethod(t, true, nil, "WriteHeader"); method != nil {
		return true
	}
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && site.PackagePath(named.Obj()) != "context" && contextTypes.Ends(named.Obj().Name())
}

func isFailure(n site.Node, status ast.Expr) bool {
	value := n.Constant(status)
	if value == nil || value.Kind() != constant.Int {
		return false
	}
	code, _ := constant.Int64Val(value)
	return 400 <= code && code <= 599
}

func isNamedFailure(n site.Node, status ast.Expr) bool {
	return site.PackagePath(n.ObjectOf(status)) == "net/http" && isFailure(n, status)
}

var refusingCalls = catalog.Go("http.refusing_calls")

var statusCalls = catalog.Go("http.status_calls")
