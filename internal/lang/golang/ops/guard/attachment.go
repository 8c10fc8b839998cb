package guard

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.attachment", Revision: 1, Doc: `Detaches a middleware that can refuse from one route, router or server:
an argument of Use, With, Group or a route, a gRPC interceptor, or a call that
wraps a handler. A middleware of the project counts if its code can turn a
request away; one from outside, if its name says so.`,
	Nodes: []ast.Node{callExpr},
	Find: func(n site.Node) {
		call := n.Node().(*ast.CallExpr)
		if n.IsConversion(call) || signatureOf(n.TypeOf(call.Fun)) == nil {
			return
		}
		unwrap(n, call)
		for i, arg := range call.Args {
			s := shapeOf(n.TypeOf(arg))
			// The last handler of a route is the one that it is there for.
			endpoint := s != nil && s.chained && i == len(call.Args)-1 && !attachers.Has(nameOf(call))
			if s != nil && !endpoint && (!s.chained || isVariadic(n.At(arg))) && isGuard(n, arg) {
				detach(n.At(arg), call, s)
			}
		}
	},
})

var attachers = catalog.Go("attachment.methods")

// detach adds the mutant of the middleware n, which is an argument of call.
func detach(n site.Node, call *ast.CallExpr, s *shape) {
	arg, stmt := n.Node().(ast.Expr), n.Up().Up()
	functions := slices.DeleteFunc(slices.Clone(call.Args), func(e ast.Expr) bool { return n.Constant(e) != nil })
	made := "!" + isOn
	edit, ok := withoutArgument(n)
	switch {
	case len(functions) == 1 && stmt.StatementCall() == call && attachers.Has(nameOf(call)) && !holds(call.Fun, isCall):
		edit = refusal.Skipping(stmt, stmt, "")
	case !ok:
		plain := plainTypes(n)
		edit.Start, edit.End = n.Span(arg)
		edit.Replacement = "[]" + plain.text(s.signature) + "{" + n.Text(arg) + ", " + s.open(plain) + "}[1]"
		if made = "0 == 0"; plain.failed {
			return
		}
	}
	woven := wovenTypes(n)
	t := woven.text(n.TypeOf(arg))
	edit.Patches = woven.patches(n.Around(arg,
		fmt.Sprintf("func() %s { var %s %[1]s; if %[3]s { %[2]s = ", t, wovenInput, made),
		" }; return "+s.switched(woven, wovenInput)+" }()"))
	n.Add(edit)
	describe(n, routeOf(n))
	ownRow(n)
}

// unwrap adds the mutant of a call such as requireAdmin(handler).
func unwrap(n site.Node, call *ast.CallExpr) {
	result, params := n.TypeOf(call), signatureOf(n.TypeOf(call.Fun)).Params()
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

// fitsInPlace reports whether a value of type t can stand where the expression n does.
func fitsInPlace(n site.Node, t types.Type) bool {
	own := n.TypeOf(n.Node().(ast.Expr))
	if kind, i := n.ParentEdge(); kind == edge.CallExpr_Args && !isVariadic(n) {
		if outer := signatureOf(n.TypeOf(n.Up().Node().(*ast.CallExpr).Fun)); outer != nil && i < outer.Params().Len() {
			want := outer.Params().At(i).Type()
			return handlerSignature(want) != nil && types.AssignableTo(t, want)
		}
	}
	// In h = guard(h), what is left would be an assignment of h to itself, which go vet refuses.
	return types.Identical(t, own) && n.Edge() != edge.AssignStmt_Rhs
}

// routeOf names what the middleware n is attached to: the nearest call with a path, or else the nearest call.
func routeOf(n site.Node) (route string) {
	for outer := n.Up(); !outer.InList() && outer.Edge() != edge.File_Decls; outer = outer.Up() {
		call, ok := outer.Node().(*ast.CallExpr)
		if !ok {
			continue
		}
		if len(call.Args) > 0 && stringOf(n, call.Args[0]) != "" {
			return nameOf(call) + " " + stringOf(n, call.Args[0])
		}
		route = cmp.Or(route, n.FlatText(call.Fun))
	}
	return cmp.Or(route, n.Declaration())
}
