package logic

import (
	"go/ast"
	"go/token"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "logic.not", Revision: 1, Doc: `Drops a !. Left out beside a comparison, which compare.negate turns round.`,
	Nodes: []ast.Node{(*ast.UnaryExpr)(nil)},
	Find: func(n site.Node) {
		e := n.Node().(*ast.UnaryExpr)
		if e.Op != token.NOT || site.IsComparison(e.X) || n.Unimportant() {
			return
		}
		outer, _ := n.Outermost().Up().Node().(ast.Expr)
		if twice, ok := outer.(*ast.UnaryExpr); ok && twice.Op == token.NOT || site.IsComparison(outer) {
			return
		}
		plain := n.Text(e)[len("!"):]
		if n.Offset(e.X.Pos()) > n.Offset(e.OpPos)+len("!") {
			plain = "(" + plain + ")" // a line may break after the !, but not after return
		}
		n.Replace(plain, n.Flip(weave.Fire)...)
	},
})
