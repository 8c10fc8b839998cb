package guard

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/auth"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var (
	nextNames    = catalog.Go("auth.next_handlers")
	requestTypes = catalog.Go("auth.request_types")
	handlerTypes = catalog.Go("attachment.handler_types")
)

// forwards reports whether call passes a request to the next handler.
func forwards(n site.Node, call *ast.CallExpr) bool {
	name := nameOf(call)
	if _, variable := n.Callee(call).(*types.Var); variable && len(call.Args) > 0 {
		isRequest := func(e ast.Expr) bool { return requestTypes.Ends(site.NameOfType(n.TypeOf(e))) }
		return !answerNames.Has(name) && (nextNames.In(name) && slices.ContainsFunc(call.Args, isRequest) ||
			handlerSignature(n.TypeOf(call.Fun)) != nil)
	}
	return name == "ServeHTTP" && !answerNames.Has(nameOf(receiverOf(call))) || name == "Next" && onWriter(n, call)
}

// passesOn reports whether the statement n passes a request to the next handler.
func passesOn(n site.Node) bool {
	call := callOf(n)
	return call != nil && forwards(n, call)
}

// missedForward returns the call by which the function passes a request on, if the request would reach no
// handler once the statements from first to last are skipped. Otherwise it returns "".
func missedForward(first, last site.Node) (text string) {
	fn := first.Function()
	if followed(last) || !isReturn(last) && fn.Signature.Results().Len() > 0 {
		return ""
	}
	for n := range refusal.Inside(fn, callExpr) {
		call := n.Node().(*ast.CallExpr)
		if !forwards(n, call) {
			continue
		}
		stmt, own := n.Up(), auth.ForwardOf(fn, call)
		mayHaveRun := !passesOn(stmt) || within(first.Node(), stmt.Up().Node()) ||
			!isReturn(stmt) && refusal.WithReturn(stmt) == stmt && (followed(stmt) || !stmt.Guarded())
		// gin goes on to the next handler by itself.
		automatic := nameOf(call) == "Next" && fn.Signature.Results().Len() == 0
		if own == "" || text != "" && own != text || mayHaveRun || automatic || !meansTheSame(first, call.Fun) {
			return ""
		}
		text = own
	}
	for param := range fn.Signature.Params().Variables() {
		if param.Name() != "_" && param.Name() != "" && !first.Visible(param) {
			return ""
		}
	}
	return text
}

// meansTheSame reports whether the variable that expr starts with is not hidden at n.
func meansTheSame(n site.Node, expr ast.Expr) bool {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		return meansTheSame(n, selector.X)
	}
	return n.Visible(n.ObjectOf(expr))
}

// handlerSignature returns the signature by which a value of type t serves a request, or nil. Besides the
// handlers of frameworks, it knows those of a project's own type, such as func(w, r, *data) (int, error).
func handlerSignature(t types.Type) *types.Signature {
	if types.TypeString(types.Unalias(t), nil) == "net/http.Handler" {
		return member(t, "ServeHTTP").Type().(*types.Signature)
	}
	signature := signatureOf(t)
	if signature == nil || signature.Params().Len() == 0 || signature.Variadic() {
		return nil
	}
	name, results := site.NameOfType(t), signature.Results()
	plain := results.Len() == 0 || results.Len() == 1 && site.IsError(results.At(0).Type())
	switch i := writerIndex(signature); {
	case i == 0 && plain:
	case i >= 0 && slices.ContainsFunc(slices.Collect(signature.Params().Variables()), isHTTPRequest):
	case handlerTypes.In(name) && (i >= 0 || requestTypes.Ends(site.NameOfType(signature.Params().At(0).Type())) && results.Len() == 2):
	default:
		return nil
	}
	return signature
}

func isHTTPRequest(v *types.Var) bool { return types.TypeString(v.Type(), nil) == "*net/http.Request" }
