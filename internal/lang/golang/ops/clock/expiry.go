package clock

import (
	"go/ast"
	"go/types"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "clock.future", Revision: 1, Doc: `Lets a time that is still to come pass as one that has been:
now.Before(notBefore), stamp.After(now.Add(skew)) and time.Since(stamp) < 0 are
never true.`,
	Nodes: []ast.Node{callExpr, binaryExpr},
	Find: func(n site.Node) {
		if l, ok := limitOf(n); ok && l.starts {
			n.Force(l.late)
		}
	},
})

var _ = Family.Add(&site.Operator{
	Name: "clock.expiry", Revision: 1, Doc: `Keeps an expiry from ever coming: now.After(deadline),
time.Since(seen) > ttl and token.Expired() are never true, and
now.Before(deadline) always is.`,
	Nodes: []ast.Node{callExpr, binaryExpr},
	Find: func(n site.Node) {
		if l, ok := limitOf(n); ok && l.ends {
			n.Force(!l.late)
		}
		if call, ok := n.Node().(*ast.CallExpr); ok && site.Is(n.TypeOf(call), types.IsBoolean) && !n.IsConversion(call) {
			if name := site.LastName(call.Fun).String(); expired.Ends(name) && !actions.In(name) {
				n.Force(negations.In(name))
			}
		}
	},
})

var (
	expired   = catalog.Go("clock.expired")
	negations = catalog.Go("clock.negations")
	actions   = catalog.Go("clock.actions")
)
