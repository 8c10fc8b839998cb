package guard

import (
	"fmt"
	"go/ast"
	"go/token"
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
		if handlerSignature(params.At(i).Type()) != nil && !n.IsNil(call.Args[i]) {
			if at >= 0 {
				return // one of the two handles failures, and the types do not say which
			}
			at = i
		}
	}
	if at < 0 {
		return
	}
	arg, from := call.Args[at], params.At(at).Type()
	wrapper := types.NewSignatureType(nil, nil, nil, tupleOf(from), tupleOf(result), false)
	alike := types.AssignableTo(from, result) || types.IsInterface(from) && types.AssignableTo(handlerSignature(from), result)
	var edit site.Edit
	var ok bool
	if (!alike || storesValue(n, call)) && canMute(n, wrapper) && types.Identical(handlerSignature(from).Results(), handlerSignature(result).Results()) {
		edit, ok = muteWrapper(n, arg, wrapper), true
	} else if alike {
		edit, ok = bypass(n, arg, from, result, fitsInPlace(n, n.TypeOf(arg)), func(w *typeWriter) string {
			return chooseHandler(w, result, asResult(wovenInput, from, result), wovenOutput)
		})
	}
	if ok {
		n.Add(edit)
		describe(n, routeOf(n))
		ownRow(n)
	}
}

func tupleOf(t types.Type) *types.Tuple {
	return types.NewTuple(types.NewParam(token.NoPos, nil, "", t))
}

// muteWrapper returns the edit that mutes the call n, which wraps the handler arg as a function with the
// signature wrapper would.
func muteWrapper(n site.Node, arg ast.Expr, wrapper *types.Signature) (edit site.Edit) {
	from, to, name := wrapper.Params().At(0).Type(), wrapper.Results().At(0).Type(), n.Fresh("v")
	muted := func(w *typeWriter, handler string) string {
		return fmt.Sprintf("%s(func(%s %s) %s { return %s })(%s)",
			muting(w, wrapper), name, w.text(from), w.text(to), site.Flatten([]byte(textWith(n, arg, name))), handler)
	}
	edit.Start, edit.End = n.Span(n.Node())
	edit.Replacement = muted(plainTypes(n), breaksAround(n, arg)+n.Text(arg))
	edit.Patches = choosing(n, arg, from, to, func(w *typeWriter) string { return chooseHandler(w, to, muted(w, wovenInput), wovenOutput) })
	return edit
}

// wantedHandler returns the type of handler that the place of the expression n asks for, or nil.
func wantedHandler(n site.Node) types.Type {
	if want := wantedType(n); want != nil && handlerSignature(want) != nil {
		return want
	}
	return nil
}

// fitsInPlace reports whether a value of type t can stand where the expression n does.
func fitsInPlace(n site.Node, t types.Type) bool {
	if want := wantedHandler(n); want != nil {
		return types.AssignableTo(t, want)
	}
	// In h = guard(h), what is left would be an assignment of h to itself, which go vet refuses.
	return types.Identical(t, n.TypeOf(n.Node().(ast.Expr))) && n.Edge() != edge.AssignStmt_Rhs
}
