package refusal

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// This file finds errors that reach the caller on a channel or in a field of the result. They count
// only under a condition: otherwise they are more likely data than refusals.

// removeSend makes a site of "errc <- ErrX", with the return that follows.
func removeSend(n site.Node, send *ast.SendStmt, of origin) {
	channel, ok := n.TypeOf(send.Chan).Underlying().(*types.Chan)
	if !ok || !n.InList() || !n.Guarded() {
		return
	}
	direct := holdsError(channel.Elem()) && originOf(n, send.Value, 0, channel.Elem()) == of
	if !direct && errorField(n, send.Value, of) == nil {
		return
	}
	last := WithReturn(n)
	if last.Handled() || !returnsNoError(last) {
		last = n // that return is a site of its own
	}
	skipThen(n, last, Accept(last, verdictIndex(n.Function())))
}

// removeWrapped makes a site of "return Result{Err: ErrX}".
func removeWrapped(n site.Node, of origin) {
	if !n.Guarded() || denies(n) {
		return
	}
	for _, operand := range n.Node().(*ast.ReturnStmt).Results {
		switch err := errorField(n, operand, of); {
		case err == nil:
			continue
		case n.Terminates():
			n.DropErrorValue(n.Node(), err) // a zero result could be a nil pointer, which only crashes
		default:
			skip(n, n)
		}
		return
	}
}

// errorField returns the error of the given origin that a struct literal holds, or nil.
func errorField(n site.Node, expr ast.Expr, of origin) ast.Expr {
	if address, ok := ast.Unparen(expr).(*ast.UnaryExpr); ok && address.Op == token.AND {
		expr = address.X
	}
	literal, ok := ast.Unparen(expr).(*ast.CompositeLit)
	fields, isStruct := n.TypeOf(expr).Underlying().(*types.Struct)
	if !ok || !isStruct {
		return nil
	}
	for i, value := range literal.Elts {
		var field types.Object = fields.Field(i)
		if pair, ok := value.(*ast.KeyValueExpr); ok {
			field, value = n.ObjectOf(pair.Key), pair.Value
		}
		if field != nil && types.Identical(field.Type(), site.ErrorType) && originOf(n, value, 0, site.ErrorType) == of {
			return value
		}
	}
	return nil
}
