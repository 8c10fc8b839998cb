package guard

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var (
	limitWords = catalog.Go("skip.limits")
	sizeWords  = catalog.Go("skip.sizes")
)

// isLimit reports whether expr is named like a limit: maxDepth, or recursionLimit.
func isLimit(expr ast.Expr) bool { return !isCall(expr) && limitWords.In(nameOf(expr)) }

// measured returns the x of len(x), or nil.
func measured(n site.Node, expr ast.Expr) ast.Expr {
	if call, ok := ast.Unparen(expr).(*ast.CallExpr); ok && n.CallsBuiltin(call, "len") {
		return call.Args[0]
	}
	return nil
}

func isText(t types.Type) bool {
	return site.Is(t, types.IsString) || types.Identical(t.Underlying(), types.NewSlice(types.Typ[types.Byte]))
}

// checksLength reports whether the statement n is guarded by a test that an input has the wrong size for what is
// to be read from it.
func checksLength(n site.Node) bool {
	check := guardingIf(n)
	return check != nil && slices.ContainsFunc(operands(check.Cond, token.LOR), func(cond ast.Expr) bool {
		test, ok := cond.(*ast.BinaryExpr)
		if !ok {
			return false
		}
		small, large := test.X, test.Y
		switch test.Op {
		case token.GTR, token.GEQ:
			small, large = large, small
		case token.LSS, token.LEQ, token.NEQ:
		default:
			return false
		}
		input := measured(n, small)
		switch {
		case input == nil:
			return test.Op == token.LSS && n.Text(large) == "0" && sizeWords.Ends(nameOf(small))
		case isText(n.TypeOf(input)):
			return test.Op != token.NEQ || intOf(n, large) > 0
		}
		// The fields that a text was split into are input too.
		return types.Identical(n.TypeOf(input), types.NewSlice(types.Typ[types.String])) && intOf(n, large) >= 2
	})
}

// isOutOfRange reports whether cond holds for a size that is negative, or for an offset beyond the end of an input.
func isOutOfRange(n site.Node, cond ast.Expr) bool {
	test, ok := cond.(*ast.BinaryExpr)
	if !ok || n.Constant(test.X) != nil || measured(n, test.X) != nil {
		return false
	}
	input := measured(n, test.Y)
	return test.Op == token.LSS && n.Text(test.Y) == "0" && sizeWords.Ends(nameOf(test.X)) ||
		test.Op == token.GTR && input != nil && isText(n.TypeOf(input))
}

// protectsIndex reports whether the statement n is guarded by a test that a text is too short for a byte that is
// read from it afterwards.
func protectsIndex(n site.Node) bool {
	check := guardingIf(n)
	return check != nil && slices.ContainsFunc(operands(check.Cond, token.LOR), func(cond ast.Expr) bool {
		test, ok := cond.(*ast.BinaryExpr)
		if !ok || n.Constant(test.Y) == nil || !(test.Op == token.LSS || test.Op == token.LEQ || test.Op == token.EQL && isNothing(n, test.Y)) {
			return false
		}
		text := measured(n, test.X)
		return text != nil && isText(n.TypeOf(text)) && holds(n.Function().Body, func(e ast.Expr) bool {
			index, ok := e.(*ast.IndexExpr)
			return ok && e.Pos() > check.End() && n.Same(index.X, text) && (n.Constant(index.Index) != nil || intOf(n, test.Y) > 1)
		})
	})
}

// liftClamp adds the mutant of "if size > maxSize { size = maxSize }", and of the same with a slice that is cut.
// A longest wait is no limit on an input, and nor is the size of the pieces that a loop works in.
func liftClamp(n site.Node, check *ast.IfStmt) {
	work := n.Work(check.Body)
	if len(work) != 1 || inLoop(n) || n.Unimportant() {
		return
	}
	assign, ok := work[0].(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || site.NameOfType(n.TypeOf(assign.Lhs[0])) == "Duration" || taken(n.At(assign)) {
		return
	}
	target, value := assign.Lhs[0], assign.Rhs[0]
	if cut, ok := value.(*ast.SliceExpr); ok && cut.High != nil {
		value = cut.High
	}
	for _, cond := range operands(check.Cond, token.LOR) {
		test, ok := cond.(*ast.BinaryExpr)
		if !ok || test.Op != token.GTR && test.Op != token.GEQ || !isFixedLimit(n, test.Y) || !n.Same(value, test.Y) {
			continue
		}
		if inner := measured(n, test.X); n.Same(test.X, target) || inner != nil && n.Same(inner, target) {
			skip(n.At(assign), n.At(assign))
			describe(n, n.FlatText(target))
			return
		}
	}
}

// isFixedLimit reports whether expr is a limit that was set in advance, and not worked out in this function.
func isFixedLimit(n site.Node, expr ast.Expr) bool {
	v, variable := n.ObjectOf(expr).(*types.Var)
	// A number such as 0xffff only keeps a result within its type.
	number := intOf(n, expr)
	return isLimit(expr) && (!variable || v.Kind() != types.LocalVar) || (number >= 100 || number >= 10 && seesRequest(n)) && number&(number+1) != 0
}
