package clock

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: "clock.future", Revision: 1, Doc: `Lets a time that is still to come pass as one that has been:
now.Before(notBefore), stamp.After(now.Add(skew)) and time.Since(stamp) < 0 are
never true.`},
	Nodes: []ast.Node{callExpr, binaryExpr},
	Find: func(n site.Node) {
		if l, ok := limitOf(n); ok && l.starts {
			n.Force(l.late)
		}
	},
})
