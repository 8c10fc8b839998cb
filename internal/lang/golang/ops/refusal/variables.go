package refusal

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// guardedAssignment reads the statement n as "variable = value" behind a guard, or returns nil.
func guardedAssignment(n site.Node) (*types.Var, ast.Expr) {
	assign, ok := n.Node().(*ast.AssignStmt)
	if !ok || !n.InList() || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || !n.Guarded() {
		return nil, nil
	}
	variable, ok := n.ObjectOf(assign.Lhs[0]).(*types.Var)
	if !ok || variable.IsField() || site.IsGlobal(variable) {
		return nil, nil
	}
	return variable, assign.Rhs[0]
}

// writes yields each mention of a variable in fn that may change it, with the new value or else nil.
func writes(fn site.Function, variable *types.Var) iter.Seq2[site.Node, ast.Expr] {
	return func(yield func(site.Node, ast.Expr) bool) {
		for n := range fn.All((*ast.Ident)(nil)) {
			if n.ObjectOf(n.Node().(*ast.Ident)) != variable {
				continue
			}
			if value, written := writtenTo(n); written && !yield(n, value) {
				return
			}
		}
	}
}

// writtenTo reports whether the name n may get a value where it stands, and returns that if it is known.
func writtenTo(n site.Node) (value ast.Expr, written bool) {
	switch kind, i := n.ParentEdge(); kind {
	case edge.AssignStmt_Lhs:
		if assign := n.Up().Node().(*ast.AssignStmt); len(assign.Lhs) == len(assign.Rhs) {
			value = assign.Rhs[i]
		}
		return value, true
	case edge.ValueSpec_Names:
		spec := n.Up().Node().(*ast.ValueSpec)
		if len(spec.Names) == len(spec.Values) {
			value = spec.Values[i]
		}
		return value, len(spec.Values) > 0
	case edge.UnaryExpr_X:
		return nil, n.Up().Node().(*ast.UnaryExpr).Op == token.AND
	case edge.RangeStmt_Key, edge.RangeStmt_Value:
		return nil, true
	}
	return nil, false
}

// stillFalse reports whether a boolean of n's function is surely false when the statement n starts.
func stillFalse(n site.Node, variable *types.Var) bool {
	if kind, i := n.ParentEdge(); kind == edge.BlockStmt_List && i == 0 && n.Up().Edge() == edge.IfStmt_Body {
		not, ok := ast.Unparen(n.Up().Up().Node().(*ast.IfStmt).Cond).(*ast.UnaryExpr)
		if ok && not.Op == token.NOT && n.ObjectOf(not.X) == variable {
			return true
		}
	}
	fn := n.Function()
	if variable.Kind() == types.ParamVar || variable.Pos() < fn.Node.Node().Pos() {
		return false // its first value comes from outside
	}
	for w, value := range writes(fn, variable) {
		if (value == nil || !isFalse(n, value)) && mayPrecede(w, n) {
			return false
		}
	}
	return true
}

// mayPrecede reports whether a may run before b, in one call of their function.
func mayPrecede(a, b site.Node) bool {
	holdsB := func(n site.Node) bool { return n.Node().Pos() <= b.Node().Pos() && b.Node().End() <= n.Node().End() }
	for loop := range a.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil)) {
		if holdsB(site.Node{Cursor: loop, File: a.File}) {
			return true
		}
	}
	for !holdsB(a.Up()) {
		a = a.Up()
	}
	_, otherCase := a.Node().(*ast.CaseClause)
	return a.Node().Pos() < b.Node().Pos() && !otherCase && a.Edge() != edge.IfStmt_Body
}
