package refusal

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.deny", Revision: 1, Doc: `Skips a guarded "return false" in a function whose name says that it
decides: Valid…, Verify…, Allow…, Can…, Is… and their kin, but not Less or Next.
A guarded "ok = false" counts too where ok is returned, and so does a guarded
bare return while the named result is false.`,
	Nodes: []ast.Node{assignStmt, returnStmt},
	Find: func(n site.Node) {
		// If the return that follows is a site already, an "ok = false" is part of that refusal.
		if denies(n) && !WithReturn(n).Handled() {
			skipWithDenial(n)
		}
	},
})

var (
	questions = catalog.Go("refusal.questions")
	decisions = catalog.Go("refusal.deciders")
)

func decides(name string) bool {
	return (questions.Starts(name) || decisions.In(name)) && name != "HasNext" && name != "hasNext"
}

// verdictIndex returns the index of fn's boolean result, if fn's name says that it decides, as IsValid
// does. Otherwise it returns -1.
func verdictIndex(fn site.Function) int {
	results := fn.Signature.Results()
	for i := results.Len() - 1; i >= 0 && decides(fn.Name); i-- {
		if site.Is(results.At(i).Type(), types.IsBoolean) {
			return i
		}
	}
	return -1
}

// denies reports whether the statement n is under a condition, and makes the result of a deciding
// function false.
func denies(n site.Node) bool {
	fn := n.Function()
	i := verdictIndex(fn)
	if i < 0 || !n.Guarded() {
		return false
	}
	stmt, returns := n.Node().(*ast.ReturnStmt)
	switch results := fn.Signature.Results(); {
	case !returns:
		variable, value := guardedAssignment(n)
		return variable != nil && isFalse(n, value) && isVerdict(fn, i, variable) && !stillFalse(n, variable)
	case len(stmt.Results) == 0:
		return results.At(i).Name() != "_" && returnedBy(n).origin == elsewhere && stillFalse(n, results.At(i))
	default:
		return len(stmt.Results) == results.Len() && isFalse(n, stmt.Results[i])
	}
}

func isFalse(n site.Node, expr ast.Expr) bool {
	value := n.Constant(expr)
	return value != nil && value.Kind() == constant.Bool && !constant.BoolVal(value)
}

// isVerdict reports whether variable being false makes fn's result at index false, in some return
// statement.
func isVerdict(fn site.Function, index int, variable *types.Var) bool {
	var needs func(ast.Expr) bool
	needs = func(expr ast.Expr) bool {
		if both, ok := ast.Unparen(expr).(*ast.BinaryExpr); ok && both.Op == token.LAND {
			return needs(both.X) || needs(both.Y)
		}
		return fn.ObjectOf(expr) == variable
	}
	for n := range Inside(fn, returnStmt) {
		operands := n.Node().(*ast.ReturnStmt).Results
		if len(operands) == 0 && fn.Signature.Results().At(index) == variable || index < len(operands) && needs(operands[index]) {
			return true
		}
	}
	return false
}

// skipWithDenial adds a mutant that skips the refusal n together with an "ok = false" or "return
// false" next to it. If they were two mutants, each would survive because the other still refuses.
func skipWithDenial(n site.Node) {
	first, last := n, n
	free := func(stmt site.Node) bool { return !stmt.Handled() && denies(stmt) }
	if c, ok := n.PrevSibling(); ok && free(site.Node{Cursor: c, File: n.File}) {
		first.Cursor = c
	}
	if next, ok := n.Next(); ok && free(next) {
		last = next
	}
	// A "return ok" that follows "ok = false" belongs to the same refusal.
	if end := WithReturn(last); free(end) || !end.Handled() && (denies(first) || denies(last)) && returnsNoError(end) {
		last = end
	}
	skipThen(first, last, Accept(last, verdictIndex(n.Function())))
}

func returnsNoError(n site.Node) bool {
	_, returns := n.Node().(*ast.ReturnStmt)
	return returns && returnedBy(n).origin == elsewhere
}
