package clock

import (
	"go/ast"
	"go/constant"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// threeWay turns a test of a Compare result, such as a.Compare(b) > 0 or -1 == cmp.Compare(b, a), into
// two operands such that e is true when later is greater than earlier. For any other expression, and
// for a test of equality, both are nil.
func threeWay(n site.Node, e *ast.BinaryExpr) (later, earlier ast.Expr) {
	result, bound := ast.Unparen(e.X), n.Constant(e.Y)
	mirrored := bound == nil
	if mirrored {
		result, bound = ast.Unparen(e.Y), n.Constant(e.X)
	}
	if !site.IsComparison(e) || bound == nil || bound.Kind() != constant.Int {
		return nil, nil
	}
	if name, ok := result.(*ast.Ident); ok {
		result = n.FirstValue(name)
	}
	a, b := compared(n, result)
	holds := func(order int64) bool {
		if mirrored {
			return constant.Compare(bound, e.Op, constant.MakeInt64(order))
		}
		return constant.Compare(constant.MakeInt64(order), e.Op, bound)
	}
	switch {
	case holds(+1) == holds(-1):
		return nil, nil
	case holds(+1):
		return a, b
	}
	return b, a
}

// compared returns the operands of expr, if it is a call of Compare.
func compared(n site.Node, expr ast.Expr) (a, b ast.Expr) {
	call, ok := expr.(*ast.CallExpr)
	if !ok {
		return nil, nil
	}
	name := site.FullName(n.Callee(call))
	if len(call.Args) == 2 && (name == "cmp.Compare" || name == "(time.Time).Compare") {
		return call.Args[0], call.Args[1]
	}
	if method, ok := call.Fun.(*ast.SelectorExpr); ok && name == "(time.Time).Compare" && n.Package.Info.Types[method.X].IsValue() {
		return method.X, call.Args[0]
	}
	return nil, nil
}
