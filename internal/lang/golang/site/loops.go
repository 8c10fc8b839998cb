package site

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
)

// ControlsLoop reports whether n is the condition or the step of a counted loop that would never end
// if n were reversed. Such a mutant is only caught by a timeout, which is slow and says nothing about
// the tests. A loop that indexes a slice by its counter does not count: it would panic.
func (n Node) ControlsLoop() bool {
	n = n.Outermost()
	if n.Edge() != edge.ForStmt_Cond && n.Edge() != edge.ForStmt_Post {
		return false
	}
	loop := n.Up().Node().(*ast.ForStmt)
	counter := Counter(loop)
	bound, ok := ast.Unparen(loop.Cond).(*ast.BinaryExpr)
	if counter == nil || !ok || !IsComparison(bound) || !n.Same(bound.X, counter) && !n.Same(bound.Y, counter) {
		return false
	}
	for element := range n.Up().At(loop.Body).All((*ast.IndexExpr)(nil)) {
		e := element.Node().(*ast.IndexExpr)
		if _, isMap := n.TypeOf(e.X).Underlying().(*types.Map); !isMap && n.Same(e.Index, counter) {
			return false
		}
	}
	return true
}

// Counter returns what a loop's post statement steps with ++, --, += or -=, or nil.
func Counter(loop *ast.ForStmt) ast.Expr {
	if post, ok := loop.Post.(*ast.IncDecStmt); ok {
		return post.X
	}
	if post, ok := loop.Post.(*ast.AssignStmt); ok && (post.Tok == token.ADD_ASSIGN || post.Tok == token.SUB_ASSIGN) {
		return post.Lhs[0]
	}
	return nil
}
