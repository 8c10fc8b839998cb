package outline

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// quietPackages are those of the standard library whose functions only return a value.
var quietPackages = strings.Fields("bytes encoding/base64 encoding/hex errors fmt math math/big net/netip path reflect regexp strconv strings time unicode")

// acts reports whether working out a variable's value may do anything else, such as register a handler. The
// variable then matters even to a run that never uses it.
func (r *reader) acts(value ast.Expr) (acts bool) {
	ast.Inspect(value, func(n ast.Node) bool {
		if call, ok := n.(*ast.CallExpr); ok {
			acts = acts || !r.isQuiet(call.Fun)
		}
		_, isFunction := n.(*ast.FuncLit)
		return !isFunction // its body runs only if it is called
	})
	return acts
}

// isQuiet reports whether what is called is a conversion, or belongs to Go itself or to one of quietPackages.
func (r *reader) isQuiet(called ast.Expr) bool {
	switch called := ast.Unparen(called).(type) {
	case *ast.ArrayType, *ast.MapType:
		return true
	case *ast.StarExpr:
		return true // as in (*T)(nil); a pointer to a function is all but never called here
	case *ast.Ident:
		return types.Universe.Lookup(called.Name) != nil && called.Name != "copy"
	case *ast.SelectorExpr:
		if before, chained := called.X.(*ast.CallExpr); chained {
			return r.isQuiet(before.Fun) && identifier(before.Fun) == ""
		}
		return slices.Contains(quietPackages, r.imports[identifier(called.X)]) && called.Sel.Name != "AfterFunc"
	}
	return false
}
