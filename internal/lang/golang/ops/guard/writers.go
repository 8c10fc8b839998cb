package guard

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var (
	contextNames   = catalog.Go("http.responses")
	sendingMethods = catalog.Go("statement.sending_methods")
)

// isWriter reports whether t is an http.ResponseWriter, or the context of a web framework.
func isWriter(t types.Type) bool {
	return member(t, "WriteHeader") != nil ||
		contextNames.Ends(site.NameOfType(t)) && (member(t, "JSON") != nil || member(t, "Redirect") != nil)
}

// handles reports whether a function with this signature can answer a request.
func handles(signature *types.Signature) bool {
	return signature.Recv() != nil && isWriter(signature.Recv().Type()) || writerIndex(signature) >= 0
}

// writerIndex returns the index of the parameter by which a function answers a request, or -1.
func writerIndex(signature *types.Signature) int {
	return slices.IndexFunc(slices.Collect(signature.Params().Variables()), func(v *types.Var) bool { return isWriter(v.Type()) })
}

// inHandler reports whether n is in a function that can answer a request, or in a closure of one.
func inHandler(n site.Node) bool {
	for c := range n.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		if handles(site.Node{Cursor: c, File: n.File}.Function().Signature) {
			return true
		}
	}
	return false
}

// onWriter reports whether call is a method of a response writer.
func onWriter(n site.Node, call *ast.CallExpr) bool {
	receiver := receiverOf(call)
	return receiver != nil && isWriter(n.TypeOf(receiver))
}

// usesWriter reports whether call, or an earlier call of its chain, is given a response writer.
func usesWriter(n site.Node, call *ast.CallExpr) bool {
	if onWriter(n, call) || slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return isWriter(n.TypeOf(e)) }) {
		return true
	}
	inner, ok := receiverOf(call).(*ast.CallExpr)
	return ok && usesWriter(n, inner)
}

// sends reports whether call is a method of a response writer that sends an answer, good or bad.
func sends(n site.Node, call *ast.CallExpr) bool {
	return onWriter(n, call) && sendingMethods.Has(nameOf(call))
}

// seesRequest reports whether n is in a function that is given a request or can answer one, or in a closure of one.
func seesRequest(n site.Node) bool {
	for c := range n.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		signature := site.Node{Cursor: c, File: n.File}.Function().Signature
		if handles(signature) || slices.ContainsFunc(slices.Collect(signature.Params().Variables()), isHTTPRequest) {
			return true
		}
	}
	return false
}
