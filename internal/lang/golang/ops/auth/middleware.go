package auth

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "auth.middleware", Revision: 1, Doc: `Sends a request straight to the next handler, in a middleware or an
interceptor that could have turned it away.`,
	Nodes: []ast.Node{(*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)},
	Find: func(n site.Node) {
		fn := n.Function()
		if fn.Body == nil || !slices.ContainsFunc(slices.Collect(fn.Signature.Params().Variables()), isRequest) {
			return
		}
		call := soleForward(fn)
		if call == "" {
			return
		}
		shortcut := call + "; return"
		if fn.Signature.Results().Len() > 0 {
			shortcut = "return " + call
		}
		brace := n.Offset(fn.Body.Lbrace)
		n.Add(site.Edit{
			Start: n.Offset(fn.Type.Params.Pos()), End: brace + 1,
			Replacement: string(n.Bytes[n.Offset(fn.Type.Params.Pos()):brace]) + "{ " + shortcut + ";",
			Patches:     []weave.Patch{{Start: brace, End: brace + 1, After: " if " + weave.Fire + " { " + shortcut + " };"}},
		})
	},
})

var (
	requestTypes = catalog.Go("auth.request_types")
	nextNames    = catalog.Go("auth.next_handlers")
)

func isRequest(param *types.Var) bool { return requestTypes.Ends(site.NameOfType(param.Type())) }

// soleForward returns the text of the call by which fn passes its request to the next handler. It
// returns "" if fn is no guard: if it always makes that call, as a logger does, or chooses between
// handlers, as a router does.
func soleForward(fn site.Function) (forward string) {
	returned, optional := false, false
	for n := range fn.At(fn.Body).All((*ast.ReturnStmt)(nil), (*ast.CallExpr)(nil)) {
		if n.Function().Body != fn.Body {
			continue
		}
		call, ok := n.Node().(*ast.CallExpr)
		if !ok {
			returned = returned || !slices.ContainsFunc(n.Node().(*ast.ReturnStmt).Results, func(e ast.Expr) bool { return ForwardOf(fn, e) != "" })
			continue
		}
		if text := ForwardOf(fn, call); text != "" {
			if forward != "" && text != forward {
				return ""
			}
			forward, optional = text, returned || n.Guarded() && forward == ""
		}
	}
	if !optional {
		return ""
	}
	return forward
}

// ForwardOf returns "" unless expr calls a next handler that is already available when fn starts. Then
// it returns that call with fn's own parameters as arguments, so that it can be made at the top of fn.
func ForwardOf(fn site.Function, expr ast.Expr) string {
	call, ok := expr.(*ast.CallExpr)
	if !ok {
		return ""
	}
	signature, ok := fn.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || fn.IsConversion(call) || signature.Variadic() || !types.Identical(signature.Results(), fn.Signature.Results()) || !knownFromStart(fn, call.Fun) {
		return ""
	}
	var args []string
	for want := range signature.Params().Variables() {
		for own := range fn.Signature.Params().Variables() {
			if types.Identical(own.Type(), want.Type()) && own.Name() != "_" && own.Name() != "" && !slices.Contains(args, own.Name()) {
				args = append(args, own.Name())
				break
			}
		}
	}
	_, variable := fn.Callee(call).(*types.Var)
	name := site.LastName(call.Fun).Name
	forwards := name == "ServeHTTP" ||
		variable && len(args) > 0 && (nextNames.In(name) || site.NameOfType(signature.Params().At(0).Type()) == "ResponseWriter") ||
		name == "Next" && len(args) == 0 && slices.ContainsFunc(ownerOf(fn.Node, call.Fun), requestTypes.Ends)
	if !forwards || len(args) != signature.Params().Len() {
		return ""
	}
	return fn.Flat(call.Fun.Pos(), call.Fun.End()) + "(" + strings.Join(args, ", ") + ")"
}

// knownFromStart reports whether expr is a variable from outside fn's body, or a field or method of one.
func knownFromStart(fn site.Function, expr ast.Expr) bool {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		return knownFromStart(fn, selector.X)
	}
	name, ok := expr.(*ast.Ident)
	if !ok {
		return false
	}
	variable, ok := fn.ObjectOf(name).(*types.Var)
	return ok && (variable.Pos() < fn.Body.Pos() || variable.Pos() > fn.Body.End())
}
