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
	Nodes: []ast.Node{callExpr, (*ast.CompositeLit)(nil)},
	Find: func(n site.Node) {
		call, ok := n.Node().(*ast.CallExpr)
		if !ok {
			detachFromList(n, n.Node().(*ast.CompositeLit))
			return
		}
		if n.IsConversion(call) || signatureOf(n.TypeOf(call.Fun)) == nil {
			return
		}
		unwrap(n, call)
		for i, arg := range call.Args {
			s := shapeOf(n.TypeOf(arg))
			// The last handler of a route is the one that it is there for.
			endpoint := s != nil && s.chained && i == len(call.Args)-1 && !attachers.Has(nameOf(call))
			if s != nil && !endpoint && (!s.chained || isVariadic(n.At(arg))) && isGuard(n, arg) {
				detach(n.At(arg), s)
			}
		}
	},
})

var (
	attachers  = catalog.Go("attachment.methods")
	nilOptions = catalog.Go("attachment.nil_options")
)

// detachFromList adds the mutants of a slice of middleware.
func detachFromList(n site.Node, list *ast.CompositeLit) {
	if _, slice := n.TypeOf(list).Underlying().(*types.Slice); !slice {
		return
	}
	for i, element := range list.Elts {
		if s := shapeOf(n.TypeOf(element)); s != nil && (!s.chained || i < len(list.Elts)-1) && isGuard(n, element) {
			detach(n.At(element), s)
		}
	}
}

// isSoleAttachment reports whether the middleware n is all that a statement such as r.Use(n) attaches.
func isSoleAttachment(n site.Node) bool {
	call := n.Up().Up().StatementCall()
	return call != nil && attachers.Has(nameOf(call)) && !holds(call.Fun, isCall) &&
		!slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return e != n.Node() && n.Constant(e) == nil })
}

// detach adds the mutant of the middleware n. Where n cannot be deleted, one that lets all requests through
// takes its place.
func detach(n site.Node, s *shape) {
	arg, stmt := n.Node().(ast.Expr), n.Up().Up()
	// The woven form evaluates n only where the plain one does.
	made := "!" + isOn
	edit, ok := withoutArgument(n)
	switch {
	case isSoleAttachment(n):
		edit = refusal.Skipping(stmt, stmt, "")
	case !ok:
		plain := plainTypes(n)
		edit.Start, edit.End = n.Span(arg)
		edit.Replacement = "[]" + plain.text(s.signature) + "{" + n.Text(arg) + ", " + s.open(plain) + "}[1]"
		// The file that sets such an option seldom imports all the types of an interceptor's parameters.
		if call, ok := n.Up().Node().(*ast.CallExpr); ok && nilOptions.Has(site.FullName(n.Callee(call))) {
			plain = plainTypes(n)
			edit.Replacement = "[2]" + plain.text(signatureOf(n.TypeOf(call.Fun)).Params().At(0).Type()) + "{" + n.Text(arg) + "}[1]"
		}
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
