package cardinality

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// A visitedSet holds the functions whose results have been followed, so that recursion ends.
type visitedSet map[types.Object]bool

// makesKeys reports whether the package uses a result of fn as a key.
func (t visitedSet) makesKeys(fn site.Function) bool {
	if fn.Object == nil || t[fn.Object] {
		return false
	}
	t[fn.Object] = true
	return slices.ContainsFunc(callsByName(fn.Package)[fn.Name], func(call site.Node) bool {
		return reaches(call.Callee(call.Node().(*ast.CallExpr)), fn) && isKey(call, true, t)
	})
}

type callsKey struct{}

func callsByName(p *site.Package) map[string][]site.Node {
	return site.Memo(p, callsKey{}, func() map[string][]site.Node {
		all := map[string][]site.Node{}
		for _, file := range p.Files {
			for call := range file.All((*ast.CallExpr)(nil)) {
				if callee := call.Callee(call.Node().(*ast.CallExpr)); callee != nil {
					all[callee.Name()] = append(all[callee.Name()], call)
				}
			}
		}
		return all
	})
}

// reaches reports whether a call of callee, which has fn's name, can run fn: directly or through an interface.
func reaches(callee types.Object, fn site.Function) bool {
	method, ok := callee.(*types.Func)
	if !ok {
		return callee == fn.Object
	}
	if asked, own := method.Signature().Recv(), fn.Signature.Recv(); asked != nil && own != nil {
		if abstract, ok := asked.Type().Underlying().(*types.Interface); ok {
			return types.Implements(own.Type(), abstract) || types.Implements(types.NewPointer(own.Type()), abstract)
		}
	}
	return method.Origin() == fn.Object
}
