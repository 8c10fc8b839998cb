package flow

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: "flow.assign", Revision: 1, Doc: `Drops an assignment or an increment, and the calls in it. Where that is safe
to tell, it fires only if the value would have changed. Declarations stay, as
do the statements in the header of an if, a for or a switch.`},
	Nodes: []ast.Node{(*ast.AssignStmt)(nil), (*ast.IncDecStmt)(nil)},
	Find: func(n site.Node) {
		stmt, ok := n.Node().(*ast.AssignStmt)
		if !ok {
			drop(n, "")
			return
		}
		if call, ok := stmt.Rhs[0].(*ast.CallExpr); ok && n.Grows(call) || stmt.Tok == token.DEFINE || allBlank(stmt.Lhs) {
			return
		}
		drop(n, changes(n, stmt))
	},
})

// changes writes a test of whether stmt has any effect, or "" if only running it can tell.
func changes(n site.Node, stmt *ast.AssignStmt) string {
	target, value := stmt.Lhs[0], stmt.Rhs[0]
	weight, t := n.Weigh(target, value), n.TypeOf(target)
	if len(stmt.Lhs) > 1 || weight.Risk >= site.Panics {
		return ""
	}
	switch stmt.Tok {
	case token.ASSIGN:
		if n.IsNil(value) || exact(t) && types.Identical(t, types.Default(n.TypeOf(value))) {
			return weight.NilOr() + n.FlatText(target) + " != (" + n.FlatText(value) + ")"
		}
	case token.ADD_ASSIGN, token.SUB_ASSIGN, token.OR_ASSIGN, token.XOR_ASSIGN:
		if site.Only(t, types.IsInteger) && n.Constant(value) == nil {
			// The target gives a value such as 1<<n its type.
			return weight.NilOr() + n.FlatText(target) + "+(" + n.FlatText(value) + ") != " + n.FlatText(target)
		}
	}
	return ""
}

// exact reports whether equal values of t are the same in every way. The two zeros of a float are not.
func exact(t types.Type) bool {
	return site.IsScalar(t) && !site.Maybe(t, types.IsFloat|types.IsComplex)
}
