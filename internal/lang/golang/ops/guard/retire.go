package guard

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var unreachable = catalog.Go("noise.panics")

// retireNoise withdraws the sites of package refusal that refuse nothing: a return that passes a request on or
// answers it, where the mutant would only hide a failure to write, and a panic that no input can reach.
func retireNoise(p *site.Package) {
	for _, root := range p.Files {
		if len(root.Sites) == 0 {
			continue
		}
		for n := range root.All(returnStmt, exprStmt) {
			call := callOf(n)
			switch {
			case call == nil:
			case isReturn(n) && (forwards(n, call) || sends(n, call)):
				retire(n, "refusal.delegate")
			case n.CallsBuiltin(call, "panic") && isUnreachable(n, call):
				retire(n, "refusal.abort")
			}
		}
	}
}

// retire withdraws the site of an operator that starts at n.
func retire(n site.Node, operator string) {
	for _, s := range refusalsIn(n, n) {
		if s.Operator == operator && s.Start == n.Offset(n.Node().Pos()) {
			s.Retired = true
		}
	}
}

// isUnreachable reports whether the message of a panic says that it cannot happen, or that code is missing.
func isUnreachable(n site.Node, call *ast.CallExpr) bool {
	return holds(call, func(e ast.Expr) bool { return unreachable.Has(stringOf(n, e)) })
}
