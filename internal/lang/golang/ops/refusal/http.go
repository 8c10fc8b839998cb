package refusal

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: "refusal.http", Revision: 1, Doc: `Skips http.Error, or any other answer with a 4xx or 5xx status,
together with the return that follows it; a guarded call of a handler named for
errors or denials, likewise; or a guarded assignment of such a status to a
variable that is then sent.`},
	Nodes: []ast.Node{assignStmt, exprStmt, returnStmt},
	Find: func(n site.Node) {
		if rejects(n) {
			skip(n, withReturn(n))
		} else if returnsStatus(n) || setsStatus(n) {
			skip(n, n)
		}
	},
})

// rejects reports whether the statement n answers a request with a failure.
func rejects(n site.Node) bool {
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
	return sendsFailure(n, call) || callsFailureHandler(n, call)
}

var handlerNames = catalog.Go("http.error_handlers")

// callsFailureHandler finds a guarded "m.ErrorHandler.ServeHTTP(w, r); return". Such a handler is often the caller's, with no status in sight.
func callsFailureHandler(n site.Node, call *ast.CallExpr) bool {
	handler := ast.Unparen(call.Fun)
	if method, ok := handler.(*ast.SelectorExpr); ok && method.Sel.Name == "ServeHTTP" {
		handler = method.X
	}
	takes := func(name string) bool {
		return slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return types.TypeString(n.TypeOf(arg), nil) == name })
	}
	return handlerNames.In(site.LastName(handler).String()) && takes("net/http.ResponseWriter") && takes("*net/http.Request") && n.Guarded() && withReturn(n) != n
}

// returnsStatus finds a framework's "return c.JSON(403, …)", and a guarded "return http.StatusForbidden".
func returnsStatus(n site.Node) bool {
	stmt, ok := n.Node().(*ast.ReturnStmt)
	return ok && slices.ContainsFunc(stmt.Results, func(operand ast.Expr) bool {
		if call, ok := ast.Unparen(operand).(*ast.CallExpr); ok {
			return carries(n.TypeOf(call)) && sendsFailure(n, call) && returnedBy(n).origin != made
		}
		return isNamedFailure(n, operand) && n.Guarded() && !n.Terminates() && returnedBy(n).origin == elsewhere
	})
}

// setsStatus finds a guarded "status = http.StatusForbidden" ahead of w.WriteHeader(status).
func setsStatus(n site.Node) bool {
	variable, value := guardedAssignment(n)
	if variable == nil || !isFailure(n, value) {
		return false
	}
	// Where the answer is a failure either way, this only chooses which.
	for w, initial := range writes(n.Function(), variable) {
		if initial != nil && isFailure(n, initial) && !w.Guarded() {
			return false
		}
	}
	isVariable := func(status ast.Expr) bool { return n.ObjectOf(status) == variable }
	for call := range inside(n.Function(), (*ast.CallExpr)(nil)) {
		if call.Node().Pos() > n.Node().Pos() && !rejects(call.Up()) && sendsStatus(call, call.Node().(*ast.CallExpr), isVariable) {
			return true
		}
	}
	return false
}

var (
	statusNames   = catalog.Go("http.status_parameters")
	exchangeNames = catalog.Go("http.responses")
)

// sendsFailure reports whether call hands a failure status to something that answers requests.
func sendsFailure(n site.Node, call *ast.CallExpr) bool {
	return sendsStatus(n, call, func(status ast.Expr) bool { return isFailure(n, status) })
}

// sendsStatus reports whether call answers a request with a status that fits.
func sendsStatus(n site.Node, call *ast.CallExpr, fits func(ast.Expr) bool) bool {
	signature, ok := n.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || n.IsConversion(call) {
		return false
	}
	parties := slices.Clone(call.Args)
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if inner, ok := method.X.(*ast.CallExpr); ok && sendsStatus(n, inner, fits) {
			return true // c.Status(403).Send(…)
		}
		parties = append(parties, method.X)
	}
	if !slices.ContainsFunc(parties, func(e ast.Expr) bool { return answers(n.TypeOf(e)) }) {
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

// answers reports whether t is a response writer, or a web framework's stand-in for one.
func answers(t types.Type) bool {
	if method, _, _ := types.LookupFieldOrMethod(t, true, nil, "WriteHeader"); method != nil {
		return true
	}
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, ok := types.Unalias(t).(*types.Named)
	return ok && site.PackagePath(named.Obj()) != "context" && exchangeNames.Ends(named.Obj().Name())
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
