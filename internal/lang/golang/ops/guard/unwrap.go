package guard

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// unwrap adds the mutant of a call such as requireAdmin(handler).
func unwrap(n site.Node, call *ast.CallExpr) {
	result, params := n.TypeOf(call), signatureOf(n.TypeOf(call.Fun)).Params()
	if want := wantedHandler(n); want != nil && handlerSignature(result) == nil && member(result, "ServeHTTP") != nil {
		result = want // the call returns a type of its own, as nosurf.New does
	}
	if handlerSignature(result) == nil || n.Discarded() || !isGuard(n, call) {
		return
	}
	at := -1
	for i := range min(params.Len(), len(call.Args)) {
		if t := params.At(i).Type(); handlerSignature(t) != nil && (types.AssignableTo(t, result) || types.IsInterface(t) && types.AssignableTo(handlerSignature(t), result)) {
			if at >= 0 {
				return // one of the two handles failures, and the types do not say which
			}
			at = i
		}
	}
	if at < 0 || n.IsNil(call.Args[at]) {
		return
	}
	arg, from := call.Args[at], params.At(at).Type()
	edit, ok := bypass(n, arg, from, result, fitsInPlace(n, n.TypeOf(arg)), func(w *typeWriter) string {
		return chooseHandler(w, result, asResult(wovenInput, from, result), wovenOutput)
	})
	if ok {
		n.Add(edit)
		describe(n, routeOf(n))
		ownRow(n)
	}
}

// wantedHandler returns the type of handler that the place of the expression n asks for, or nil.
func wantedHandler(n site.Node) (want types.Type) {
	switch kind, i := n.ParentEdge(); kind {
	case edge.CallExpr_Args:
		call := n.Up().Node().(*ast.CallExpr)
		if outer := signatureOf(n.TypeOf(call.Fun)); outer != nil && !n.IsConversion(call) && i < outer.Params().Len() {
			want = outer.Params().At(i).Type()
		}
	case edge.ReturnStmt_Results:
		if results := n.Function().Signature.Results(); i < results.Len() {
			want = results.At(i).Type()
		}
	case edge.KeyValueExpr_Value:
		want = n.TypeOf(n.Up().Node().(*ast.KeyValueExpr).Key)
	}
	if want == nil || handlerSignature(want) == nil {
		return nil
	}
	return want
}

// fitsInPlace reports whether a value of type t can stand where the expression n does.
func fitsInPlace(n site.Node, t types.Type) bool {
	if want := wantedHandler(n); want != nil {
		return types.AssignableTo(t, want)
	}
	// In h = guard(h), what is left would be an assignment of h to itself, which go vet refuses.
	return types.Identical(t, n.TypeOf(n.Node().(ast.Expr))) && n.Edge() != edge.AssignStmt_Rhs
}
