package refusal

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Name: mutant.PassOperator, Revision: 1, Doc: `Skips a return that passes on an error just checked, wrapped or
bare: if err != nil { return …err… }. One that is sent on a channel, or
returned in a field of a struct, counts too.`,
	Nodes: []ast.Node{assignStmt, returnStmt, sendStmt},
	Find:  func(n site.Node) { removeError(n, passed) },
})

var _ = Family.Add(&site.Operator{
	Name: "refusal.delegate", Revision: 1, Doc: `Ignores the error of a call that naysay cannot see into: one
outside the module, or through an interface, a function value or a channel.
The call is still made. The site fires when its error is not nil.`,
	Nodes: []ast.Node{returnStmt},
	Find: func(n site.Node) {
		if r := returnedBy(n); r.origin == opaque {
			dropError(n, r)
		}
	},
})

var _ = Family.Add(&site.Operator{
	Name: "refusal.return", Revision: 1, Doc: `Skips the return of an error made here: one that is constructed
(also by a function of the module that always makes one), a sentinel, or a
value of a custom type. An assignment of such an error to a variable that is
returned counts too, and so does a guarded errc <- ErrX, with the return that
follows it, or return Result{Err: ErrX}.`,
	Nodes: []ast.Node{assignStmt, returnStmt, sendStmt},
	Find:  func(n site.Node) { removeError(n, made) },
})

// removeError makes a site of a statement that hands the caller an error of the given origin.
func removeError(n site.Node, of origin) {
	if assign, ok := n.Node().(*ast.AssignStmt); ok {
		removeAssignment(n, assign, of)
		return
	}
	if send, ok := n.Node().(*ast.SendStmt); ok {
		removeSend(n, send, of)
		return
	}
	r := returnedBy(n)
	switch operands := n.Node().(*ast.ReturnStmt).Results; {
	case r.origin == elsewhere:
		removeWrapped(n, of)
	case r.origin != of, of == made && r.expr == nil: // then the assignment is the site
	case n.Terminates() && len(operands) == 1 && len(n.Unpack(operands[0])) > 1:
		dropError(n, r)
	default:
		skip(n, n)
	}
}

func removeAssignment(n site.Node, assign *ast.AssignStmt, of origin) {
	if !n.InList() || assign.Tok != token.ASSIGN || len(assign.Lhs) != len(assign.Rhs) {
		return
	}
	for i, target := range assign.Lhs {
		name, plain := target.(*ast.Ident)
		if !plain || !holdsError(n.TypeOf(name)) || originOf(n, assign.Rhs[i], 0, n.TypeOf(name)) != of || !isReturned(n, name) {
			continue
		}
		if last := WithReturn(n); last != n && returnedBy(last).origin == of {
			skip(n, last)
		} else if trace(n, name.Name) != passed && !returnsSoon(n, name) {
			// If the variable was known to hold an error already, the assignment would only reword
			// that error.
			skip(n, n)
		}
		return
	}
}

// returnsSoon reports whether a later statement of n's block always returns the error in name. Then
// that return is the site, and n is not.
func returnsSoon(n site.Node, name *ast.Ident) bool {
	for next, ok := n.Next(); ok; next, ok = next.Next() {
		if _, returns := next.Node().(*ast.ReturnStmt); returns {
			r := returnedBy(next)
			return r.expr != nil && !r.origin.uncertain() && uses(next, n.ObjectOf(name))
		}
	}
	return false
}

// isReturned reports whether a variable is a named result, or is part of some return statement.
func isReturned(n site.Node, name *ast.Ident) bool {
	variable, ok := n.ObjectOf(name).(*types.Var)
	if !ok || site.IsGlobal(variable) {
		return false
	}
	if variable.Kind() == types.ResultVar {
		return true
	}
	for c := range n.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		for stmt := range (site.Node{Cursor: c, File: n.File}).All(returnStmt) {
			if uses(stmt, variable) {
				return true
			}
		}
	}
	return false
}

func uses(n site.Node, object types.Object) bool {
	for name := range n.All((*ast.Ident)(nil)) {
		if n.ObjectOf(name.Node().(*ast.Ident)) == object {
			return true
		}
	}
	return false
}
