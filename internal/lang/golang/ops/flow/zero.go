package flow

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "flow.zero", Revision: 1, Doc: `Returns the zero value in place of one result, which is not evaluated.
Where that is safe to tell, it fires only if the result is not zero anyway.
Errors are left to refusal and flow.swallow, as is all that a refusal returns.`,
	Nodes: []ast.Node{(*ast.ReturnStmt)(nil)},
	Find: func(n site.Node) {
		stmt, results := n.Node().(*ast.ReturnStmt), n.Function().Signature.Results()
		if len(stmt.Results) != results.Len() || n.Unimportant() || n.Refuses() {
			return
		}
		for i, operand := range stmt.Results {
			t := results.At(i).Type()
			zero, ok := n.Zero(i)
			if !ok || site.IsError(t) || t.Underlying() == types.Typ[types.Invalid] || isZero(n, operand, t) {
				continue
			}
			start, end := n.Span(stmt)
			from, to := n.Span(operand)
			head := string(n.Bytes[start:from])
			if head == "return" {
				head += " " // it was return(x) or return-x
			}
			plain := head + zero + string(n.Bytes[to:end])
			flat := site.Flatten([]byte(plain))
			if forcedAlready(n, flat) {
				continue
			}
			if !n.Removable(operand) {
				plain = "if " + n.Bool(true) + " { " + flat + " }; " + n.Text(stmt)
			}
			n.Replace(plain, n.Around(stmt, "if "+site.Probe(nonzero(n, operand, t, zero))+" { "+flat+" }; ", ""))
		}
	},
})

// isZero reports whether expr is plainly the zero value of t.
func isZero(n site.Node, expr ast.Expr, t types.Type) bool {
	if n.IsNil(expr) {
		return true
	}
	if !types.Identical(t, types.Default(n.TypeOf(expr))) {
		return false
	}
	if value := n.Constant(expr); value != nil {
		return slices.Contains([]string{"false", `""`}, value.ExactString()) || site.Only(t, types.IsNumeric) && constant.Sign(value) == 0
	}
	switch e := ast.Unparen(expr).(type) {
	case *ast.CompositeLit:
		return len(e.Elts) == 0 && !site.Nillable(t)
	case *ast.StarExpr:
		call, ok := e.X.(*ast.CallExpr)
		return ok && n.CallsBuiltin(call, "new") && n.Package.Info.Types[call.Args[0]].IsType()
	case *ast.Ident:
		v, ok := n.ObjectOf(e).(*types.Var)
		if !ok || !n.NeverSet(v) {
			return false
		}
		name, ok := n.Function().FindByPos(v.Pos(), v.Pos()+1)
		if !ok {
			return false
		}
		spec, declared := name.Parent().Node().(*ast.ValueSpec)
		return declared && len(spec.Values) == 0
	}
	return false
}

// nonzero returns a condition that is true if operand is not the zero value, or "" if it is not safe
// to evaluate operand a second time.
func nonzero(n site.Node, operand ast.Expr, t types.Type, zero string) string {
	assessed := n.Assess(operand)
	_, function := n.ObjectOf(operand).(*types.Func)
	switch {
	case n.Constant(operand) != nil, function, assessed.Risk >= site.Panics:
	// a call in another result may still change it
	case assessed.Risk == site.Shared && n.Assess(n.Node().(*ast.ReturnStmt).Results...).Risk == site.Effects:
	case types.Identical(t, types.Default(n.TypeOf(operand))) && (zero == "nil" || site.Is(t, types.IsBoolean|types.IsString)):
		return assessed.NilOr() + "(" + n.FlatText(operand) + ") != (" + zero + ")"
	case types.Identical(t, n.TypeOf(operand)) && site.Is(t, types.IsInteger) && !n.TakesType(operand):
		return assessed.NilOr() + "(" + n.FlatText(operand) + ") != 0"
	}
	return ""
}

// forcedAlready reports whether n is one of the returns in "if c { return a }; return b", and the edit
// would make it the same as the other. A mutant that forces c already has that effect.
func forcedAlready(n site.Node, edited string) bool {
	if guard, ok := soleWorkOf(n); ok {
		next, ok := guard.Next()
		return ok && n.FlatText(next.Node()) == edited && n.Found("logic.false", guard.Node().(*ast.IfStmt).Cond)
	}
	before, ok := n.PrevSibling()
	if !ok || n.Edge() == edge.LabeledStmt_Stmt {
		return false
	}
	guard, ok := before.Node().(*ast.IfStmt)
	return ok && guard.Else == nil && len(guard.Body.List) == 1 && n.FlatText(guard.Body.List[0]) == edited && n.Found("logic.true", guard.Cond)
}
