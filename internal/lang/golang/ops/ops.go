// Package ops lists the operators for Go. A new family is a folder, and a line here.
package ops

import (
	"github.com/naysay/naysay/internal/lang/golang/ops/arith"
	"github.com/naysay/naysay/internal/lang/golang/ops/auth"
	"github.com/naysay/naysay/internal/lang/golang/ops/cardinality"
	"github.com/naysay/naysay/internal/lang/golang/ops/clock"
	"github.com/naysay/naysay/internal/lang/golang/ops/compare"
	"github.com/naysay/naysay/internal/lang/golang/ops/flow"
	"github.com/naysay/naysay/internal/lang/golang/ops/guard"
	"github.com/naysay/naysay/internal/lang/golang/ops/logic"
	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

// Families are all the families, in the order in which they run. Each can see the sites of those
// before it, and avoids making the same edit again. Package guard adds to the refusal family. It runs
// last, so that the other families do not give up a site to it.
var Families = []site.Family{
	refusal.Family, auth.Family, clock.Family, cardinality.Family,
	compare.Family, logic.Family, arith.Family, flow.Family,
	guard.Family,
}

// All describes every operator.
func All() []mutant.Operator {
	var all []mutant.Operator
	for _, family := range Families {
		for _, op := range family.Operators {
			all = append(all, mutant.Operator{Name: op.Name, Revision: op.Revision, Doc: op.Doc})
		}
	}
	return all
}
