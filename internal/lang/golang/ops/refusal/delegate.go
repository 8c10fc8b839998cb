package refusal

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: "refusal.delegate", Revision: 1, Doc: `Ignores the error of a call that naysay cannot see into: one
outside the module, or through an interface, a function value or a channel.
The call is still made. The site fires when its error is not nil.`},
	Nodes: []ast.Node{returnStmt},
	Find: func(n site.Node) {
		if r := returnedBy(n); r.origin == opaque {
			dropError(n, r)
		}
	},
})
