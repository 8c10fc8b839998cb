package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "flow.assign", Revision: 1, Doc: `Drops an assignment or an increment, and the calls in it. Where that is safe
to tell, it fires only if the value would have changed. Declarations stay, as
do the statements in the header of an if, a for or a switch.`,
	Nodes: []ast.Node{(*ast.AssignStmt)(nil), (*ast.IncDecStmt)(nil)},
	Find: func(n site.Node) {
		stmt, ok := n.Node().(*ast.AssignStmt)
		if !ok {
			drop(n, "")
			return
		}
		if call, ok := stmt.Rhs[0].(*ast.CallExpr); ok && n.ReservesCapacity(call) || stmt.Tok == token.DEFINE || allBlank(stmt.Lhs) {
			return
		}
		drop(n, changes(n, stmt))
	},
})

// changes returns a condition that is true if stmt would change its target, or "" if that cannot be
// tested without running stmt.
func changes(n site.Node, stmt *ast.AssignStmt) string {
	target, value := stmt.Lhs[0], stmt.Rhs[0]
	assessed, t := n.Assess(target, value), n.TypeOf(target)
	if len(stmt.Lhs) > 1 || assessed.Risk >= site.Panics {
		return ""
	}
	switch stmt.Tok {
	case token.ASSIGN:
		if n.IsNil(value) || exact(t) && types.Identical(t, types.Default(n.TypeOf(value))) {
			return assessed.NilOr() + n.FlatText(target) + " != (" + n.FlatText(value) + ")"
		}
	case token.ADD_ASSIGN, token.SUB_ASSIGN, token.OR_ASSIGN, token.XOR_ASSIGN:
		if site.Only(t, types.IsInteger) && n.Constant(value) == nil {
			// Add the target to both sides: an untyped value such as 1<<n needs it for its type.
			return assessed.NilOr() + n.FlatText(target) + "+(" + n.FlatText(value) + ") != " + n.FlatText(target)
		}
	}
	return ""
}

// exact reports whether two values of t that are == cannot be told apart. That is not so for floats,
// which have 0 and -0.
func exact(t types.Type) bool {
	return site.IsScalar(t) && !site.Maybe(t, types.IsFloat|types.IsComplex)
}
