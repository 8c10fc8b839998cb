package clock

import (
	"go/ast"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "clock.swap", Revision: 1, Doc: `Swaps Before and After in a comparison of two times. It fires when
they differ.`,
	Nodes: []ast.Node{callExpr},
	Find: func(n site.Node) {
		call := n.Node().(*ast.CallExpr)
		method := ordering(n, call)
		if method == nil || unobserved(n, 0) {
			return
		}
		other, want := "After", "-1"
		if method.Sel.Name == other {
			other, want = "Before", "1"
		}
		if !inherits(n, method.X, other) {
			return
		}
		start, end := n.Span(call)
		from, to := n.Span(method.Sel)
		edit := site.Edit{Start: start, End: end, Replacement: string(n.Bytes[start:from]) + other + string(n.Bytes[to:end])}
		if inherits(n, method.X, "Compare") {
			// Turn a.Before(b) into Ordered(id, -1, a.Compare(b)). Each patch covers less than the
			// whole call, so they end up inside the wraps that other mutants put around it, and those
			// still get a boolean.
			edit.Patches = []weave.Patch{
				{Start: start, End: n.Offset(call.Lparen) + 1, Before: weave.Open("Ordered") + want + ", "},
				{Start: from, End: to, Before: "Compare", Swap: true},
				{Start: end - 1, End: end, After: ")"},
			}
		}
		n.Add(edit)
	},
})

// ordering returns the x.Before or x.After of package time that call calls, or nil.
func ordering(n site.Node, call *ast.CallExpr) *ast.SelectorExpr {
	name := site.FullName(n.Callee(call))
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && len(call.Args) == 1 && n.Package.Info.Types[method.X].IsValue() &&
		(name == "(time.Time).Before" || name == "(time.Time).After") {
		return method
	}
	return nil
}

// inherits reports whether x's method of that name is the one of time.Time. A type that embeds a
// time.Time may override it.
func inherits(n site.Node, x ast.Expr, name string) bool {
	method, _, _ := types.LookupFieldOrMethod(n.TypeOf(x), true, nil, name)
	return site.FullName(method) == "(time.Time)."+name
}
