package refusal

import (
	"go/ast"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: mutant.PassOperator, Revision: 1, Doc: `Skips a return that passes on an error just checked, wrapped or
bare: if err != nil { return …err… }. One that is sent on a channel, or
returned in a field of a struct, counts too.`},
	Nodes: []ast.Node{assignStmt, returnStmt, sendStmt},
	Find:  func(n site.Node) { removeError(n, passed) },
})
