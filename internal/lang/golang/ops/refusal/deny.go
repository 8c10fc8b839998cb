package refusal

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

// Deny is refusal.deny.
var Deny = &site.Operator{
	Operator: mutant.Operator{Name: "refusal.deny", Revision: 1, Doc: `Skips a guarded "return false" in a function whose name says that it
decides: Valid…, Verify…, Allow…, Can…, Is… and their kin, but not Less or Next.`},
	Nodes: []ast.Node{returnStmt},
	Find: func(n site.Node) {
		fn := n.Function()
		operands := n.Node().(*ast.ReturnStmt).Results
		if !decides(fn.Name) || !n.Guarded() || len(operands) != fn.Signature.Results().Len() {
			return
		}
		for i := len(operands) - 1; i >= 0; i-- {
			if !site.Is(fn.Signature.Results().At(i).Type(), types.IsBoolean) {
				continue
			}
			if value := n.Constant(operands[i]); value != nil && !constant.BoolVal(value) {
				skipThen(n, n, accept(n, i))
			}
			return
		}
	},
}

var (
	questions = site.NewVocabulary("is can may has check accept accepts")
	decisions = site.NewVocabulary(`valid validate validates verify verifies verified allow allows allowed permit permits permitted
		authorize authorized authorise authorised authenticate authenticated auth acceptable trusted`)
)

func decides(name string) bool {
	return (questions.Starts(name) || decisions.In(name)) && name != "HasNext" && name != "hasNext"
}
