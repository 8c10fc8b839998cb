package clock

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: "clock.ahead", Revision: 1, Doc: `Runs one reading of the clock a century ahead: time.Now, Since or Until,
or an injected now() or clock.Now(). Not one that only times something for a log.`},
	Nodes: []ast.Node{callExpr},
	Find:  func(n site.Node) { shift(n, +1) },
})
