package arith

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/lang/probe"
	"github.com/naysay/naysay/internal/lang/probe/woven"
)

func swapBinary(n site.Node, swaps map[token.Token]token.Token) {
	e := n.Node().(*ast.BinaryExpr)
	other, ok := swaps[e.Op]
	if !ok || !worthSwapping(n, e.X, e.Op, e.Y) {
		return
	}
	n.Replace(n.WithOperator(other), weaveBinary(n, e, other)...)
}

func weaveBinary(n site.Node, e *ast.BinaryExpr, other token.Token) []weave.Patch {
	names := site.Namer{At: n}
	before, between, after := compute(&names, e.X, e.Op, other, e.Y)
	// A division may panic. Woven as a call, it would do so before the calls that follow it, where the
	// original does so after them.
	divides := (other == token.QUO || e.Op == token.QUO) && n.Constant(e.Y) == nil && site.Maybe(n.TypeOf(e), types.IsInteger)
	switch {
	case !names.Failed && !n.OrderSensitive() && (!divides || !n.CallFollows()):
		return names.Patches(n.Split(e.OpPos, e.Op, before, between, after)...)
	case !divides && n.Repeatable(e.X, e.Y):
		return n.Either(n.WithOperator(other), "")
	}
	return nil
}

// compute returns the text to put around and between x and y so that package woven computes "x op y",
// or "x other y" if the mutant is on. If the types do not allow that, it sets names.Failed.
func compute(names *site.Namer, x ast.Expr, op, other token.Token, y ast.Expr) (before, between, after string) {
	t := names.At.TypeOf(x)
	wide, ok := site.Wide(t)
	right, known := site.Wide(names.At.TypeOf(y))
	constant := names.At.Constant(y) != nil
	if !ok || !known && !constant {
		names.Failed = true
		return "", "", ""
	}
	signed := !constant && right.Kind() == types.Int64
	beforeX, afterX := names.Convert(x, wide)
	beforeY, afterY := names.Convert(y, wide)
	before, after = weave.Open(probe.Operation(site.Alias(wide), code(op, signed)))+strconv.Itoa(int(code(other, signed)))+", "+beforeX, afterY+")"
	if !types.Identical(t, wide) {
		before, after = names.Name(t)+"("+before, after+")"
	}
	return before, afterX + ", " + beforeY, after
}

// code returns the constant by which package woven knows an operator. signed says whether the right
// operand is signed.
func code(op token.Token, signed bool) byte {
	switch {
	case op == token.AND_NOT:
		return woven.AndNot
	case op == token.SHL && signed:
		return woven.LeftBySigned
	case op == token.SHR && signed:
		return woven.RightBySigned
	}
	return op.String()[0]
}

// withToken writes the statement n with its token at pos replaced.
func withToken(n site.Node, pos token.Pos, old token.Token, replacement string) string {
	start, end := n.Span(n.Node())
	at := n.Offset(pos)
	return string(n.Bytes[start:at]) + replacement + string(n.Bytes[at+len(old.String()):end])
}

// branch returns a woven form that runs either the statement n or its plain edit. It is the fallback,
// since it fires whenever it is reached, even if the result is the same.
func branch(n site.Node, plain string) []weave.Patch {
	if !n.InList() {
		return nil
	}
	return []weave.Patch{n.Around(n.Node(), "if "+weave.Fire+" { "+site.Flatten([]byte(plain))+" } else { ", " }")}
}
