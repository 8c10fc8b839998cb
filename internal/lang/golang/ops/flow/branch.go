package flow

import (
	"go/ast"
	"go/token"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "flow.branch", Revision: 1, Doc: `Swaps break and continue. Left out: those in a switch or a select that name
no loop, a continue that ends its loop's body, and the only way out of a loop.`,
	Nodes: []ast.Node{(*ast.BranchStmt)(nil)},
	Find: func(n site.Node) {
		stmt := n.Node().(*ast.BranchStmt)
		loop, ok := loopOf(n)
		if !ok || n.Unimportant() {
			return
		}
		other := token.BREAK
		if stmt.Tok == token.BREAK {
			other = token.CONTINUE
		}
		_, followed := n.Next()
		if !followed && n.Up().Up() == loop && stmt.Tok == token.CONTINUE {
			return
		}
		if header, ok := loop.Node().(*ast.ForStmt); ok && header.Cond == nil && !maySwap(n, loop) {
			return
		}
		plain := other.String() + n.Text(stmt)[len(stmt.Tok.String()):]
		n.Replace(plain, n.Around(stmt, "if "+weave.Fire+" { "+site.Flatten([]byte(plain))+" }; ", ""))
	},
})

// loopOf returns the loop that the break or continue n refers to. ok is false if n refers to a switch
// or a select.
func loopOf(n site.Node) (loop site.Node, ok bool) {
	stmt := n.Node().(*ast.BranchStmt)
	if stmt.Tok != token.BREAK && stmt.Tok != token.CONTINUE {
		return loop, false
	}
	for c := range n.Enclosing((*ast.ForStmt)(nil), (*ast.RangeStmt)(nil), (*ast.SwitchStmt)(nil), (*ast.TypeSwitchStmt)(nil), (*ast.SelectStmt)(nil)) {
		label, labeled := c.Parent().Node().(*ast.LabeledStmt)
		if stmt.Label == nil || labeled && label.Label.Name == stmt.Label.Name {
			switch c.Node().(type) {
			case *ast.ForStmt, *ast.RangeStmt:
				return site.Node{Cursor: c, File: n.File}, true
			}
			break
		}
	}
	return loop, false
}

// maySwap reports whether n can be swapped inside a loop that has no condition. A new break must not
// let the function end without a return, and a new continue must not remove the loop's only exit.
func maySwap(n, loop site.Node) bool {
	if n.Node().(*ast.BranchStmt).Tok == token.CONTINUE {
		_, followed := loop.Next()
		return followed || !loop.Up().Terminates()
	}
	for exit := range loop.All((*ast.BranchStmt)(nil), (*ast.ReturnStmt)(nil)) {
		jump, ok := exit.Node().(*ast.BranchStmt)
		if exit == n || exit.Function().Body != n.Function().Body {
			continue
		}
		if !ok || jump.Tok == token.GOTO {
			return true
		}
		if target, ok := loopOf(exit); ok && target.Contains(loop.Cursor) && (jump.Tok == token.BREAK || target != loop) {
			return true
		}
	}
	return false
}
