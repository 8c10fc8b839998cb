package flow

import (
	"go/ast"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "flow.swallow", Revision: 1, Doc: `Ignores the error of a tail call into the module. The call is still made,
and the site fires when its error is not nil. Other calls are refusal.delegate's.`,
	Nodes: []ast.Node{(*ast.ReturnStmt)(nil)},
	Find: func(n site.Node) {
		operands, results := n.Node().(*ast.ReturnStmt).Results, n.Function().Signature.Results()
		if len(operands) == 0 || n.Refuses() || n.Unimportant() {
			return
		}
		last := operands[len(operands)-1]
		call, ok := ast.Unparen(last).(*ast.CallExpr)
		if !ok || !site.IsError(results.At(results.Len()-1).Type()) || !site.Nillable(results.At(results.Len()-1).Type()) {
			return
		}
		if fn, ok := n.Callee(call).(*types.Func); ok && n.Package.Subject.Owns(site.PackagePath(fn)) {
			n.DropError(results.Len()-1, last, false)
		}
	},
})
