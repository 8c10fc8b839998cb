package guard

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.skip", Revision: 1, Doc: `Lets in an item that is left out without a word. Skips a continue, a
break or a bare return whose guard singles out something bad, and a bare return
that drops a request. Forces a condition that keeps back a credential or a
header, or that takes a token from a request only in some form, or believes a
header such as X-Forwarded-For only behind a proxy.`,
	Nodes: []ast.Node{(*ast.BranchStmt)(nil), returnStmt, ifStmt},
	Find: func(n site.Node) {
		if check, ok := n.Node().(*ast.IfStmt); ok {
			releaseCredential(n, check)
			acceptCredential(n, check)
			trustProxy(n, check)
			return
		}
		check := guardingIf(n)
		if check == nil || !leaves(n) || n.Unimportant() || taken(n.Up()) || guardsPointer(n) {
			return
		}
		if (isSuspect(n) || checksLength(n) && isReturn(n) || protectsIndex(n)) && onlyLeaves(n) || isReturn(n) && dropsRequest(n, check) {
			skip(n, n)
		}
	},
})

// leaves reports whether n is a continue, a break or a bare return that passes over some work.
func leaves(n site.Node) bool {
	if branch, ok := n.Node().(*ast.BranchStmt); ok {
		return branch.Tok == token.BREAK && inLoop(n) || branch.Tok == token.CONTINUE && followedInLoop(n.Up())
	}
	return len(n.Node().(*ast.ReturnStmt).Results) == 0 && followed(n) && !n.Terminates()
}

// followedInLoop reports whether the innermost loop has a statement left to run if control runs on past n.
func followedInLoop(n site.Node) bool {
	for ; n.Edge() != edge.ForStmt_Body && n.Edge() != edge.RangeStmt_Body; n = n.Up() {
		switch n.Node().(type) {
		case *ast.CaseClause, *ast.CommClause:
		default:
			if _, more := n.Next(); more {
				return true
			}
		}
	}
	return false
}

// onlyLeaves reports whether the block of n does nothing else but log.
func onlyLeaves(n site.Node) bool { return len(n.Work(n.Up().Node().(*ast.BlockStmt))) == 1 }

var bindings = catalog.Go("skip.bindings")

// dropsRequest reports whether the bare return n ends a handler that has not answered. Either a helper in the
// guard has done so, or the client gets nothing.
func dropsRequest(n site.Node, check *ast.IfStmt) bool {
	if !inHandler(n) || !onlyLeaves(n) {
		return false
	}
	asksHelper := holds(check.Cond, func(e ast.Expr) bool {
		call, ok := sourceOf(n, check, e).(*ast.CallExpr)
		return ok && usesWriter(n, call) && statusIn(n, call) < 500 && (canRefuse(n, n.Callee(call)) || bindings.Has(nameOf(call)))
	})
	if asksHelper {
		return true
	}
	failed := holds(check.Cond, func(e ast.Expr) bool { return site.IsError(n.TypeOf(e)) })
	preflight := mentions(check.Cond, func(name string) bool { return name == "Method" })
	return !failed && !preflight && holds(n.Function().Body, func(e ast.Expr) bool {
		call, ok := e.(*ast.CallExpr)
		return ok && call.Pos() > check.End() && forwards(n, call)
	})
}
