package cardinality

import (
	"go/ast"
	"go/types"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// searches reports whether call is slices.Contains, Index, or the Func form of either.
func searches(n site.Node, call *ast.CallExpr) bool {
	callee := n.Callee(call)
	if path := site.PackagePath(callee); len(call.Args) != 2 || path != "slices" && path != "golang.org/x/exp/slices" {
		return false
	}
	name := strings.TrimSuffix(callee.Name(), "Func")
	return name == "Contains" || name == "Index"
}

// searchFirst adds a mutant that passes only the first element of the list to a search such as
// slices.Contains.
func searchFirst(n site.Node, call *ast.CallExpr) {
	if !searches(n, call) || n.Discarded() || !n.Predeclared("len") {
		return
	}
	list := call.Args[0]
	if collect, ok := list.(*ast.CallExpr); ok && site.FullName(n.Callee(collect)) == "slices.Collect" && !ordered(n, collect.Args[0]) {
		return
	}
	// A function literal evaluates the list only once. It also avoids the builtin min, which the
	// subject's version of Go may lack.
	if kind := writeListType(n, n.TypeOf(list)); kind != "" && ordered(n, list) {
		head, tail := "func(all "+kind+") "+kind+" { if len(all) > 1", " { return all[:1] }; return all }("
		n.At(list).Enclose(head+tail, ")", weave.Patch{Before: head + " && " + weave.Fire + tail, After: ")"})
	}
}

// writeListType is TypeText for a slice, whose elements may be generic.
func writeListType(n site.Node, t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Slice:
		if element := writeListType(n, t.Elem()); element != "" {
			return "[]" + element
		}
	case *types.TypeParam:
		if n.Visible(t.Obj()) {
			return t.Obj().Name()
		}
	}
	return n.TypeText(t)
}
