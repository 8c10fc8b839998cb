package cardinality

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "cardinality.first", Revision: 1, Doc: `Examines only the first element: of a range, of a loop that counts
through a list, or of a search such as slices.Contains or IndexFunc. It fires
when there is a second. Maps are left alone: their first element is random, and
so would the verdict be.`,
	Nodes: []ast.Node{(*ast.RangeStmt)(nil), (*ast.ForStmt)(nil), (*ast.CallExpr)(nil)},
	Find: func(n site.Node) {
		switch e := n.Node().(type) {
		case *ast.RangeStmt:
			if ordered(n, e.X) {
				header, index := indexed(n, e)
				stopEarly(n, e.Body, header, index)
			}
		case *ast.ForStmt:
			if counter := counterOf(n, e); counter != nil {
				stopEarly(n, e.Body, string(n.Bytes[n.Offset(e.Pos()):n.Offset(e.Body.Lbrace)]), countsRounds(n, e, counter))
			}
		case *ast.CallExpr:
			searchFirst(n, e)
		}
	},
})

// stopEarly adds a mutant that ends the loop n at the start of its second iteration. If index is not
// empty, it is a variable that is 0 only in the first iteration, and header is the loop's header that
// declares it. Otherwise the mutant adds a flag.
func stopEarly(n site.Node, body *ast.BlockStmt, header, index string) {
	whole, movable := withLabels(n)
	if !movable || !repeats(n, body) || n.Unimportant() {
		return
	}
	start, end := n.Span(whole.Node())
	brace := n.Offset(body.Lbrace)
	const flag = "_naysayAgain"
	edit := site.Edit{Start: n.Offset(n.Node().Pos()), End: brace + 1, Patches: []weave.Patch{
		{Start: start, End: end, Before: "{ " + flag + " := 0 != 0; ", After: " }"},
		{Start: brace, End: brace + 1, After: " if " + flag + " && " + weave.Fire + " { break }; " + flag + " = 0 == 0;"},
	}}
	if index != "" {
		edit.Replacement = header + "{ if " + index + " > 0 { break };"
	} else {
		again := n.Fresh("again")
		edit.Start, edit.End = start, end
		edit.Replacement = "{ " + again + " := " + n.Bool(false) + "; " + string(n.Bytes[start:brace]) +
			"{ if " + again + " { break }; " + again + " = " + n.At(body).Bool(true) + ";" + string(n.Bytes[brace+1:end]) + " }"
	}
	n.Add(edit)
}

// withLabels returns the loop n with its labels. movable is false if a goto names one of them, since a
// goto cannot jump into the block that the mutant puts around the loop.
func withLabels(n site.Node) (whole site.Node, movable bool) {
	for n.Edge() == edge.LabeledStmt_Stmt {
		n = n.Up()
		label := n.Node().(*ast.LabeledStmt).Label.Name
		for jump := range n.Function().All((*ast.BranchStmt)(nil)) {
			if stmt := jump.Node().(*ast.BranchStmt); stmt.Tok == token.GOTO && stmt.Label.Name == label {
				return n, false
			}
		}
	}
	return n, true
}

// ordered reports whether x can have several elements, and has them in a fixed order.
func ordered(n site.Node, x ast.Expr) bool {
	switch t := n.TypeOf(x).Underlying().(type) {
	case *types.Map:
		return false
	case *types.Array:
		return t.Len() > 1
	}
	switch e := ast.Unparen(x).(type) {
	case *ast.CompositeLit:
		return len(e.Elts) > 1
	case *ast.CallExpr:
		return site.PackagePath(n.Callee(e)) != "maps"
	}
	return true
}

// repeats reports whether the loop does more than log, and can have a second iteration.
func repeats(n site.Node, body *ast.BlockStmt) bool {
	if n.OnlyLogs(body) {
		return false
	}
	for jump := range n.All((*ast.BranchStmt)(nil)) {
		if jump.Node().(*ast.BranchStmt).Tok != token.BREAK {
			return true
		}
	}
	switch body.List[len(body.List)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return false
	}
	return true
}

// indexed returns the header of a range loop, rewritten to declare an index, and the name of that
// index. Both are "" if the loop cannot have one.
func indexed(n site.Node, loop *ast.RangeStmt) (header, index string) {
	t := n.TypeOf(loop.X).Underlying()
	switch t.(type) {
	case *types.Slice, *types.Array, *types.Pointer:
	default:
		if !site.Is(t, types.IsString|types.IsInteger) {
			return "", ""
		}
	}
	if loop.Tok != token.DEFINE {
		return "", ""
	}
	if index = n.Text(loop.Key); index == "_" {
		index = n.Fresh("nth")
	}
	from, to := n.Span(loop.Key)
	return string(n.Bytes[n.Offset(loop.Pos()):from]) + index + string(n.Bytes[to:n.Offset(loop.Body.Lbrace)]), index
}
