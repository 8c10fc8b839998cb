package cardinality

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// counterOf returns the counter of a loop that goes through a list by index. It returns nil for other
// loops, such as one that counts retries.
func counterOf(n site.Node, loop *ast.ForStmt) *ast.Ident {
	counter, _ := site.Counter(loop).(*ast.Ident)
	if counter == nil || loop.Cond == nil {
		return nil
	}
	for call := range n.At(loop.Cond).All((*ast.CallExpr)(nil)) {
		if name := site.LastName(call.Node().(*ast.CallExpr).Fun).String(); name == "len" || name == "Len" {
			return counter
		}
	}
	for element := range n.At(loop.Body).All((*ast.IndexExpr)(nil)) {
		if e := element.Node().(*ast.IndexExpr); !isMap(n, e.X) && n.Same(e.Index, counter) {
			return counter
		}
	}
	return nil
}

// countsRounds returns the counter's name if it starts at 0, goes up by 1, and is changed only in the
// loop's header. Otherwise it returns "".
func countsRounds(n site.Node, loop *ast.ForStmt, counter *ast.Ident) string {
	start, declares := loop.Init.(*ast.AssignStmt)
	step, steps := loop.Post.(*ast.IncDecStmt)
	if !declares || !steps || start.Tok != token.DEFINE || step.Tok != token.INC || !n.Same(start.Lhs[0], counter) || n.Text(start.Rhs[0]) != "0" {
		return ""
	}
	for name := range n.All((*ast.Ident)(nil)) {
		if ident := name.Node().(*ast.Ident); ident == counter || ident == start.Lhs[0] || n.ObjectOf(ident) != n.ObjectOf(counter) {
			continue
		}
		switch name.Outermost().Edge() {
		case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.UnaryExpr_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
			return ""
		}
	}
	return counter.Name
}
