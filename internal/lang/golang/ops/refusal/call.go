package refusal

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.call", Revision: 1, Doc: `Skips a call to a helper whose only job is to refuse, such as
v.fail("…") or return v.fail("…"), so that refusals merged into one helper stay
separate sites. A denial that follows, such as "return false", goes with it. A
helper that checks its argument, such as require(ok, "…"), must(err) or
errorUnless(ok, ErrExpired), is given one that passes.
The config's "helpers" names more.`,
	Nodes: []ast.Node{exprStmt, returnStmt},
	Find: func(n site.Node) {
		if stmt, returns := n.Node().(*ast.ReturnStmt); returns {
			if slices.ContainsFunc(stmt.Results, func(e ast.Expr) bool { return callsNamedHelper(n, e) }) {
				skipThen(n, n, acceptInstead(n))
			} else if _, at := helperReturnedBy(n); at >= 0 {
				skipThen(n, n, acceptWithout(n, at))
			} else if r := returnedBy(n); r.origin == offered {
				dropError(n, r)
			}
			return
		}
		h, ok := helperCalledBy(n)
		if !ok {
			return
		}
		switch {
		case h.checks >= 0:
			forceArgument(n, h, n.StatementCall().Args[h.checks])
		case h.kind == rejecting:
			skip(n, WithReturn(n))
		case h.kind == aborting:
			skip(n, withDeadEnd(n))
		default:
			skipWithDenial(n)
		}
	},
})

func callsNamedHelper(n site.Node, expr ast.Expr) bool {
	call, ok := ast.Unparen(expr).(*ast.CallExpr)
	return ok && isNamed(n, n.Callee(call))
}

// acceptInstead returns a return statement that accepts, to replace "return helper(…)" at the end of a
// function.
func acceptInstead(n site.Node) string {
	if results := n.Function().Signature.Results(); results.Len() == 1 && site.Is(results.At(0).Type(), types.IsBoolean) {
		return "return " + n.Bool(true)
	}
	return n.ReturnZeros()
}

// acceptWithout is acceptInstead for a return whose operand at index calls a helper. It keeps the
// other operands where it can.
func acceptWithout(n site.Node, index int) string {
	switch t := n.Function().Signature.Results().At(index).Type(); {
	case site.Is(t, types.IsBoolean):
		return Accept(n, index)
	case holdsError(t):
		return Accept(n, -1)
	}
	return n.ReturnZeros()
}

// forceArgument adds a mutant of a call such as require(ok) or must(err). The argument is still
// evaluated, but the helper gets a value that it accepts.
func forceArgument(n site.Node, h helper, arg ast.Expr) {
	switch {
	case h.checksError:
		n.DropErrorValue(n.Node(), arg)
	case h.wants:
		n.Wrap(n.Node(), arg, "(", ") || "+n.Bool(true), weave.Open("Force")+"0 == 0, ")
	default:
		n.Wrap(n.Node(), arg, "(", ") && "+n.Bool(false), weave.Open("Force")+"0 != 0, ")
	}
}
