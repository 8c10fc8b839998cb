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
request away; one from outside, if its name says so. One that stores a value
for the handler, such as the user, still runs, and only its refusal goes.`,
	Nodes: []ast.Node{callExpr, compositeLit},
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

// detach adds the mutant of the middleware n.
func detach(n site.Node, s *shape) {
	arg := n.Node().(ast.Expr)
	muted := storesValue(n, arg) && canMute(n, s.signature)
	edit, deleted := withoutArgument(n)
	switch {
	case muted:
		edit, deleted = replacing(n, s, func(w *typeWriter) string { return muting(w, s.signature) + "(" + n.Text(arg) + ")" }), false
	case isSoleAttachment(n):
		edit, deleted = refusal.Skipping(n.Up().Up(), n.Up().Up(), ""), true
	case !deleted:
		edit = replacing(n, s, func(w *typeWriter) string { return standIn(w, s) })
	}
	if !deleted && edit.Replacement == "" {
		return
	}
	// The woven form evaluates n only where the plain one does.
	made := "0 == 0"
	if deleted {
		made = "!" + isOn
	}
	woven := wovenTypes(n)
	edit.Patches = woven.patches(n.Around(arg,
		fmt.Sprintf("func() %s { var %s %[1]s; if %[3]s { %[2]s = ", woven.text(n.TypeOf(arg)), wovenInput, made),
		" }; return "+s.switched(woven, wovenInput, muted)+" }()"))
	n.Add(edit)
	describe(n, routeOf(n))
	ownRow(n)
}

// replacing returns the edit that puts another middleware in the place of n. It has no replacement if that
// cannot be written.
func replacing(n site.Node, s *shape, write func(*typeWriter) string) (edit site.Edit) {
	plain := plainTypes(n)
	text := write(plain)
	if want := wantedType(n); want != nil && types.IsInterface(want) && !types.Identical(n.TypeOf(n.Node().(ast.Expr)), s.signature) {
		text = plain.text(n.TypeOf(n.Node().(ast.Expr))) + "(" + text + ")" // the framework goes by its type
	}
	if edit.Start, edit.End = n.Span(n.Node()); !plain.failed {
		edit.Replacement = text
	}
	return edit
}

// standIn writes a middleware that lets all requests through, in the place of one that cannot be deleted.
func standIn(w *typeWriter, s *shape) string {
	n := w.at
	// The file that sets such an option seldom imports all the types of an interceptor's parameters.
	if call, ok := n.Up().Node().(*ast.CallExpr); ok && nilOptions.Has(site.FullName(n.Callee(call))) {
		return "[2]" + w.text(wantedType(n)) + "{" + n.Text(n.Node()) + "}[1]"
	}
	return "[]" + w.text(s.signature) + "{" + n.Text(n.Node()) + ", " + s.open(w) + "}[1]"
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
