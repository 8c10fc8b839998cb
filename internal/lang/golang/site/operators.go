package site

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// This file has the helpers for mutating expressions. Several mutants may wrap the same expression, in
// any order. So each wrap must be a complete operand, with the same type as the expression inside it.

// IsLogical reports whether expr is a && or a ||.
func IsLogical(expr ast.Expr) bool {
	e, ok := ast.Unparen(expr).(*ast.BinaryExpr)
	return ok && (e.Op == token.LAND || e.Op == token.LOR)
}

// IsComparison reports whether expr is a ==, !=, <, <=, > or >=.
func IsComparison(expr ast.Expr) bool {
	e, ok := ast.Unparen(expr).(*ast.BinaryExpr)
	return ok && e.Op.Precedence() == token.EQL.Precedence()
}

// Same reports whether two expressions are written alike.
func (f *File) Same(a, b ast.Expr) bool {
	return types.ExprString(ast.Unparen(a)) == types.ExprString(ast.Unparen(b))
}

// Replace adds a mutant that replaces all of n. The patches are its woven form.
func (n Node) Replace(replacement string, patches ...weave.Patch) {
	start, end := n.Span(n.Node())
	n.Add(Edit{Start: start, End: end, Replacement: replacement, Patches: patches})
}

// Around returns the patch that wraps node.
func (f *File) Around(node ast.Node, before, after string) weave.Patch {
	start, end := f.Span(node)
	return weave.Patch{Start: start, End: end, Before: before, After: after}
}

// FlatText returns node on one line, for a patch.
func (f *File) FlatText(node ast.Node) string { return f.Flat(node.Pos(), node.End()) }

// Split returns the patches that turn "x op y" into "before x between y after", such as a call f(x,
// y). Each patch covers less than the whole of n, so they end up inside the wraps that other mutants
// put around n.
func (n Node) Split(pos token.Pos, op token.Token, before, between, after string) []weave.Patch {
	start, end := n.Span(n.Node())
	from := n.Offset(pos)
	to := from + len(op.String())
	return []weave.Patch{{Start: start, End: to, Before: before}, {Start: from, End: to, Before: between, Swap: true}, {Start: from, End: end, After: after}}
}

// WithOperator writes the binary expression n with another operator, and with
// the parentheses that keep its operands and its parent what they were.
func (n Node) WithOperator(op token.Token) string {
	e := n.Node().(*ast.BinaryExpr)
	operand := func(expr ast.Expr, least int) string {
		if inner, ok := expr.(*ast.BinaryExpr); ok && inner.Op.Precedence() < least {
			return "(" + n.Text(expr) + ")"
		}
		return n.Text(expr)
	}
	gap := func(from, to token.Pos) string { return string(n.Bytes[n.Offset(from):n.Offset(to)]) }
	right := gap(e.OpPos+token.Pos(len(e.Op.String())), e.Y.Pos()) + operand(e.Y, op.Precedence()+1)
	if strings.ContainsAny(right[:1], "+-*/&^<") {
		right = " " + right // or "a<=-b" would become "a<-b"
	}
	text := operand(e.X, op.Precedence()) + gap(e.X.End(), e.OpPos) + op.String() + right
	if parent, ok := n.Up().Node().(*ast.BinaryExpr); ok {
		if above := parent.Op.Precedence(); above > op.Precedence() || above == op.Precedence() && parent.Y == e {
			return "(" + text + ")"
		}
	}
	return text
}

// Probe returns a condition that fires the mutant, but only if the condition differs is true. differs
// says whether the edit would change anything; if it is empty, the mutant fires whenever it is
// reached.
func Probe(differs string) string {
	if differs == "" {
		return weave.Fire
	}
	return "(" + weave.Runtime + ".Live(" + weave.ID + ") && (" + differs + ") && " + weave.Fire + ")"
}

// namedBool reports whether the expression n has a boolean type other than bool.
func (n Node) namedBool() bool {
	_, basic := types.Unalias(n.TypeOf(n.Node().(ast.Expr))).(*types.Basic)
	return !basic
}

// Untyped returns a bool condition in a form that can be combined with the boolean expression n. If n
// has a named type, the result is a comparison, which is untyped.
func (n Node) Untyped(condition string) string {
	if n.namedBool() {
		return "(" + condition + " == (0 == 0))"
	}
	return condition
}

// Flip returns the patches that negate the boolean expression n when a condition holds.
func (n Node) Flip(when string) []weave.Patch {
	expr, names, typ := n.Node().(ast.Expr), Namer{At: n}, ""
	if n.namedBool() && !IsComparison(expr) {
		typ = names.Name(n.TypeOf(expr)) // the != below is untyped
	}
	return names.Patches(n.Around(expr, typ+"((", ") != "+n.Untyped(when)+")"))
}

// Either returns the patches that evaluate both n and the mutated expression, and let the switch
// choose the result. It is for expressions that cannot be woven as a call. differs is as for Probe.
func (n Node) Either(mutated, differs string) []weave.Patch {
	expr, names := n.Node().(ast.Expr), Namer{At: n}
	if n.OrderSensitive() {
		differs = "" // the probe would read its operands before a later call has changed them
	}
	t, untype := n.TypeOf(expr), ""
	if IsComparison(expr) {
		t, untype = types.Typ[types.Bool], " == (0 == 0)"
	}
	choice := ", " + Flatten([]byte(mutated)) + "}[" + weave.Runtime + ".Index(" + Probe(differs) + ")]"
	patch := n.Around(expr, "([2]"+names.Name(t)+"{", choice+untype+")")
	return names.Patches(patch)
}
