package compare

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "compare.negate", Revision: 1, Doc: `Negates a comparison: == and != trade places, as do < and >=, and > and <=.
For floats, a < b becomes !(a < b), since NaN is neither less nor more.`,
	Nodes: []ast.Node{binaryExpr},
	Find: func(n site.Node) {
		e := n.Node().(*ast.BinaryExpr)
		opposite, ok := opposites[e.Op]
		if !ok || n.Unimportant() || n.ControlsLoop() {
			return
		}
		if outer, ok := n.Outermost().Up().Node().(ast.Expr); ok && site.IsComparison(outer) {
			return // negating the outer comparison has the same effect
		}
		plain := n.WithOperator(opposite)
		if _, ordered := shifted[e.Op]; ordered && (!site.Only(n.TypeOf(e.X), types.IsInteger|types.IsString) || !site.Only(n.TypeOf(e.Y), types.IsInteger|types.IsString)) {
			plain = "!(" + n.Text(e) + ")"
		}
		n.Replace(plain, n.Flip(weave.Fire)...)
	},
})

var opposites = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL,
	token.LSS: token.GEQ, token.GEQ: token.LSS,
	token.GTR: token.LEQ, token.LEQ: token.GTR,
}
