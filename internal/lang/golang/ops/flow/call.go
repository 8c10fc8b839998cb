package flow

import (
	"go/ast"
	"slices"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "flow.call", Revision: 1, Doc: `Drops a call whose results nobody keeps, also a deferred one. Left out:
logging, metrics, locks, and Close, cancel, Done and their kin.`,
	Nodes: []ast.Node{(*ast.ExprStmt)(nil), (*ast.DeferStmt)(nil), (*ast.AssignStmt)(nil)},
	Find: func(n site.Node) {
		if call := discarded(n.Node().(ast.Stmt)); call != nil && matters(n, call) && !n.CallsBuiltin(call, "panic") {
			drop(n, "")
		}
	},
})

// discarded returns the call that stmt makes only for its effects, or nil.
func discarded(stmt ast.Stmt) (call *ast.CallExpr) {
	switch s := stmt.(type) {
	case *ast.ExprStmt:
		call, _ = ast.Unparen(s.X).(*ast.CallExpr)
	case *ast.DeferStmt:
		call = s.Call
	case *ast.AssignStmt:
		if len(s.Rhs) == 1 && allBlank(s.Lhs) {
			call, _ = ast.Unparen(s.Rhs[0]).(*ast.CallExpr)
		}
	}
	return call
}

func allBlank(targets []ast.Expr) bool {
	return !slices.ContainsFunc(targets, func(target ast.Expr) bool {
		name, ok := target.(*ast.Ident)
		return !ok || name.Name != "_"
	})
}

// matters reports whether dropping call could change something that a test would check.
func matters(n site.Node, call *ast.CallExpr) bool {
	if literal, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		work := slices.DeleteFunc(n.Work(literal.Body), func(stmt ast.Stmt) bool {
			return discarded(stmt) != nil && !matters(n, discarded(stmt))
		})
		// A literal of one statement is covered by that statement's own mutants, unless it calls
		// recover.
		return len(work) > 1 || recovers(n.At(literal))
	}
	if n.IsConversion(call) || n.Assess(call).Risk < site.Effects {
		return false
	}
	return !n.IsCleanup(call) && !n.IsLogging(call) && !n.ReservesCapacity(call)
}

// recovers reports whether a function literal uses the result of recover.
func recovers(literal site.Node) bool {
	for call := range literal.All((*ast.CallExpr)(nil)) {
		if literal.CallsBuiltin(call.Node().(*ast.CallExpr), "recover") && !call.Discarded() {
			return true
		}
	}
	return false
}
