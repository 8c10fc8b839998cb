package refusal

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.collect", Revision: 1, Doc: `Skips adding a reason to a list: an append to a list of errors or to
one named like "failures", errors.Join and its kin, an entry in such a map,
or an error kept in a field for later. A denial that follows, such as
"return false", goes with a reason that is certain.`,
	Nodes: []ast.Node{assignStmt, returnStmt},
	Find: func(n site.Node) {
		if _, returns := n.Node().(*ast.ReturnStmt); returns {
			removeFromReturn(n)
			return
		}
		reasons, spread := collected(n)
		switch {
		case len(reasons) == 0:
		case isStore(n):
			if !n.Guarded() || mayBeNil(n, reasons[0]) {
				return
			}
			if last := withReturnOf(n); last != n {
				skip(n, last)
			} else {
				skipWithDenial(n)
			}
		case spread && n.Predeclared("len"):
			skipUnless(n, reasons[0], "len(%s) == 0")
		case len(reasons) == 1 && mayBeNil(n, reasons[0]) && n.Predeclared("nil"):
			skipUnless(n, reasons[0], "%s == nil")
		default:
			skipWithDenial(n)
		}
	},
})

var (
	listNames    = catalog.Go("refusal.reason_lists")
	neutralNames = catalog.Go("refusal.containers")
	failureNames = catalog.Go("refusal.reason")
	joinName     = catalog.Go("collect.calls")
)

func namesFailures(list ast.Expr) bool {
	name := site.LastName(list).String()
	return listNames.Ends(name) || neutralNames.Ends(name) && failureNames.In(name)
}

func joins(n site.Node, call *ast.CallExpr) bool {
	return joinName.Has(site.FullName(n.Callee(call)))
}

// collected returns the reasons that the statement n adds to a collection of failures. spread says
// that the one reason is itself a list, as in append(errs, more...).
func collected(n site.Node) (reasons []ast.Expr, spread bool) {
	assign, ok := n.Node().(*ast.AssignStmt)
	if !ok || !n.InList() || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 {
		return nil, false
	}
	list := assign.Lhs[0]
	if isStore(n) {
		// If the target is known to hold an error already, the assignment only rewords that error.
		if keepsReasons(n, list) && !n.IsNil(assign.Rhs[0]) && trace(n, n.Text(list)) != passed {
			return assign.Rhs, false
		}
		return nil, false
	}
	call := ast.Unparen(assign.Rhs[0]).(*ast.CallExpr)
	if t := n.TypeOf(list); !joins(n, call) && !listsErrors(t) && !site.IsError(t) && !namesFailures(list) {
		return nil, false
	}
	reasons = slices.DeleteFunc(slices.Clone(call.Args), func(arg ast.Expr) bool { return n.Text(arg) == n.Text(list) || n.IsNil(arg) })
	return reasons, call.Ellipsis.IsValid() && len(reasons) == 1 && reasons[0] == call.Args[len(call.Args)-1]
}

// isStore reports whether the assignment n replaces what its target held, and does not add to it.
func isStore(n site.Node) bool {
	assign := n.Node().(*ast.AssignStmt)
	call, ok := ast.Unparen(assign.Rhs[0]).(*ast.CallExpr)
	return !ok || !n.CallsBuiltin(call, "append") && !joins(n, call) ||
		!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return n.Text(arg) == n.Text(assign.Lhs[0]) })
}

// accumulates reports whether the statement n adds reasons to those that its target holds.
func accumulates(n site.Node) bool {
	if _, assigns := n.Node().(*ast.AssignStmt); !assigns || isStore(n) {
		return false
	}
	reasons, _ := collected(n)
	return len(reasons) > 0
}

// withReturnOf returns the following return statement if it returns the error that n has just stored,
// since the two are one refusal. Otherwise it returns n.
func withReturnOf(n site.Node) site.Node {
	if last := WithReturn(n); last != n {
		if r := returnedBy(last); r.expr != nil && n.Text(r.expr) == n.Text(n.Node().(*ast.AssignStmt).Lhs[0]) {
			return last
		}
	}
	return n
}

// keepsReasons reports whether target is a field that holds an error, or an entry in a table of reasons.
func keepsReasons(n site.Node, target ast.Expr) bool {
	switch e := ast.Unparen(target).(type) {
	case *ast.SelectorExpr:
		// An error stored in a field of another error is only part of that error's message.
		return holdsError(n.TypeOf(e)) && !listsErrors(n.TypeOf(e)) && !site.IsError(n.TypeOf(e.X)) && !site.IsError(types.NewPointer(n.TypeOf(e.X)))
	case *ast.StarExpr:
		return site.IsError(n.TypeOf(e)) && holdsError(n.TypeOf(e))
	case *ast.IndexExpr:
		return site.IsError(n.TypeOf(e)) || namesFailures(e) && site.Is(n.TypeOf(e), types.IsString)
	}
	return false
}

func mayBeNil(n site.Node, reason ast.Expr) bool {
	found := originOf(n, reason, 0, n.TypeOf(reason))
	return holdsError(n.TypeOf(reason)) && found != made && found != passed
}

// removeFromReturn adds the mutants of "return errors.Join(…)" and "return append(failures, …)".
func removeFromReturn(n site.Node) {
	for _, operand := range n.Node().(*ast.ReturnStmt).Results {
		call, ok := ast.Unparen(operand).(*ast.CallExpr)
		switch {
		case !ok:
		case joins(n, call):
			removeJoined(n, call)
		case n.CallsBuiltin(call, "append") && namesFailures(call.Args[0]) && !call.Ellipsis.IsValid() && !n.Terminates():
			skip(n, n)
			return
		}
	}
}

// removeJoined adds a mutant for each argument of a returned errors.Join that is no site elsewhere. If
// that adds none, it adds one for the whole result.
func removeJoined(n site.Node, call *ast.CallExpr) {
	r := returnedBy(n)
	if r.origin != opaque || ast.Unparen(r.expr) != call {
		return
	}
	for _, arg := range call.Args {
		if found := originOf(n, arg, 0, site.ErrorType); !call.Ellipsis.IsValid() && len(call.Args) > 1 && found != elsewhere {
			n.DropErrorValue(arg, arg)
		}
	}
	if !n.Handled() {
		dropError(n, r)
	}
}
