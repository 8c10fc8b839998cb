package auth

import (
	"go/ast"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "auth.flag", Revision: 1, Doc: `Makes a field or a table entry that a condition reads say yes:
user.IsAdmin and permissions[action] are always true, user.Banned never.`,
	Nodes: []ast.Node{(*ast.SelectorExpr)(nil), (*ast.IndexExpr)(nil)},
	Find: func(n site.Node) {
		expr := n.Node().(ast.Expr)
		if !site.Is(n.TypeOf(expr), types.IsBoolean) || !n.IsCondition() {
			return
		}
		if yes, ok := meaning(nameOf(n, expr), ownerOf(n, expr)...); ok {
			n.Force(yes)
		} else if entry, ok := expr.(*ast.IndexExpr); ok && isMembership(n, entry.X) {
			n.Force(!denies(nameOf(n, entry.X)) && !denies(labelOf(n, entry.Index)))
		}
	},
})
