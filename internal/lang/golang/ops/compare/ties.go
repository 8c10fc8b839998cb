package compare

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// tieCannotMatter reports whether the comparison e, which is n's node, is one for which moving the
// boundary would be an equivalent or a trivial mutant.
func tieCannotMatter(n site.Node, e *ast.BinaryExpr) bool {
	return atFloor(n, e.X, e.Y) || atFloor(n, e.Y, e.X) || picksExtreme(n.Outermost(), e) || knownUnequal(n, e)
}

// atFloor reports whether value can never be less than limit, as in len(s) > 0. Moving that boundary
// makes the comparison constant.
func atFloor(n site.Node, value, limit ast.Expr) bool {
	bound := n.Constant(limit)
	if bound == nil || bound.Kind() != constant.Int || constant.Sign(bound) > 0 {
		return false
	}
	call, ok := ast.Unparen(value).(*ast.CallExpr)
	return site.Only(n.TypeOf(value), types.IsUnsigned) || ok && (n.CallsBuiltin(call, "len") || n.CallsBuiltin(call, "cap"))
}

// picksExtreme reports whether e only picks a minimum or a maximum, where a tie gives the same result
// either way: "if a > b { b = a }" or "if a > b { return a }; return b".
func picksExtreme(n site.Node, e *ast.BinaryExpr) bool {
	if n.Edge() != edge.IfStmt_Cond {
		return false
	}
	operands := func(a, b []ast.Expr) bool {
		return len(a) == 1 && len(b) == 1 && (n.Same(a[0], e.X) && n.Same(b[0], e.Y) || n.Same(a[0], e.Y) && n.Same(b[0], e.X))
	}
	stmt := n.Up().Node().(*ast.IfStmt)
	work := n.Work(stmt.Body)
	if len(work) != 1 || stmt.Else != nil || n.Assess(e).Risk == site.Effects {
		return false
	}
	switch then := work[0].(type) {
	case *ast.AssignStmt:
		return then.Tok == token.ASSIGN && operands(then.Lhs, then.Rhs)
	case *ast.ReturnStmt:
		if next, ok := n.Up().Next(); ok {
			otherwise, ok := next.Node().(*ast.ReturnStmt)
			return ok && operands(then.Results, otherwise.Results)
		}
	}
	return false
}

// knownUnequal reports whether the operands of e cannot be equal, as in "if a != b { return a < b }".
func knownUnequal(n site.Node, e *ast.BinaryExpr) bool {
	if n.Edge() != edge.ReturnStmt_Results {
		return false
	}
	if kind, i := n.Up().ParentEdge(); kind != edge.BlockStmt_List || i > 0 || n.Up().Up().Edge() != edge.IfStmt_Body {
		return false
	}
	guard, ok := n.Up().Up().Up().Node().(*ast.IfStmt).Cond.(*ast.BinaryExpr)
	return ok && guard.Op == token.NEQ && n.Same(guard.X, e.X) && n.Same(guard.Y, e.Y) && n.Assess(e).Risk < site.Effects
}
