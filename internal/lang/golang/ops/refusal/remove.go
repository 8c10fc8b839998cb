package refusal

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// Every edit here keeps the text that it takes out of play, so that variables
// and imports stay used and no line moves.

// skip lets control continue as though the statements from first to last were
// absent. Where the function would then lack an end, it returns with no error.
func skip(first, last site.Node) { skipThen(first, last, accept(last, -1)) }

func skipThen(first, last site.Node, ending string) {
	start, _ := first.Span(first.Node())
	_, end := last.Span(last.Node())
	after := " }"
	if last.Terminates() {
		after += "; " + ending
	}
	first.Add(site.Edit{
		Start: start, End: end,
		Replacement: "if " + first.Bool(false) + " { " + string(first.Bytes[start:end]) + after,
		Patches:     []weave.Patch{{Start: start, End: end, Before: "if !" + weave.Fire + " { ", After: after}},
	})
	for n := first; n != last; n, _ = n.Next() {
		n.Claim()
	}
	last.Claim()
}

// accept writes the statement that ends a function in n's stead: the same
// return with no error, and with true for the result at index yes.
func accept(n site.Node, yes int) string {
	if !n.Terminates() {
		return ""
	}
	results := n.Function().Signature.Results()
	stmt, ok := n.Node().(*ast.ReturnStmt)
	if !ok || len(stmt.Results) > 0 && len(stmt.Results) != results.Len() {
		return n.ReturnZeros()
	}
	var resets string
	var operands []string
	for i := range results.Len() {
		zero, _ := n.Zero(i)
		switch carrier := carries(results.At(i).Type()); {
		case len(stmt.Results) == 0:
			if carrier && results.At(i).Name() != "_" {
				resets += results.At(i).Name() + " = " + zero + "; "
			} else if i == yes && results.At(i).Name() != "_" {
				resets += results.At(i).Name() + " = " + n.Bool(true) + "; "
			}
		case carrier:
			operands = append(operands, zero)
		case i == yes:
			operands = append(operands, n.Bool(true))
		default:
			operands = append(operands, site.Flatten([]byte(n.Text(stmt.Results[i]))))
		}
	}
	return strings.TrimSpace(resets + "return " + strings.Join(operands, ", "))
}

// withReturn returns the return statement that follows n, with only plain
// statements between them, or else n itself.
func withReturn(n site.Node) site.Node {
	for next, ok := n.Next(); ok; next, ok = next.Next() {
		switch stmt := next.Node().(type) {
		case *ast.ReturnStmt:
			return next
		case *ast.AssignStmt:
			if stmt.Tok == token.DEFINE {
				return n
			}
		case *ast.ExprStmt, *ast.IncDecStmt:
		default:
			return n
		}
	}
	return n
}

// skipUnless still evaluates one operand of the statement n, and skips the
// rest unless its value is harmless. The format harmless gets the value's name.
func skipUnless(n site.Node, operand ast.Expr, harmless string) {
	start, end := n.Span(n.Node())
	from, to := n.Span(operand)
	name := n.Fresh("verdict")
	// What ran before the operand must still do so.
	var names, values, head string
	done := start
	for i, call := range callsBefore(n, operand) {
		at, past := n.Span(call)
		earlier := name + strconv.Itoa(i)
		names, values = names+earlier+", ", values+"("+n.Flat(call.Pos(), call.End())+"), "
		head, done = head+string(n.Bytes[done:at])+earlier, past
	}
	opening := "if " + names + name + " := " + values + "("
	stmt := site.Flatten(append([]byte(head), n.Bytes[done:from]...)) + name + site.Flatten(n.Bytes[to:end])
	condition := strings.ReplaceAll(harmless, "%s", name)
	closing := func(or string) string { return "); " + condition + or + " { " + stmt + " }" }
	lines := func(from, to int) string { return strings.Repeat("\n", strings.Count(string(n.Bytes[from:to]), "\n")) }
	n.Add(site.Edit{
		Start: start, End: end,
		Replacement: opening + lines(start, from) + n.Text(operand) + closing("") + lines(to, end),
		Patches: []weave.Patch{
			{Start: start, End: from, Before: opening, Swap: true},
			{Start: to, End: end, Before: closing(" || !" + weave.Fire), Swap: true},
		},
	})
	n.Claim()
}

// callsBefore returns the outermost calls and receives of the statement n that precede operand.
func callsBefore(n site.Node, operand ast.Expr) (calls []ast.Expr) {
	ast.Inspect(n.Node(), func(node ast.Node) bool {
		expr, ok := node.(ast.Expr)
		if !ok || expr.End() > operand.Pos() {
			return node != nil && node.Pos() < operand.Pos()
		}
		runs := false
		switch e := expr.(type) {
		case *ast.FuncLit:
			return false
		case *ast.CallExpr:
			runs = true
		case *ast.UnaryExpr:
			runs = e.Op == token.ARROW
		case *ast.BinaryExpr:
			runs = e.Op == token.LAND || e.Op == token.LOR // its right side may not
		}
		if runs && n.Constant(expr) == nil {
			calls = append(calls, expr)
		}
		return !runs
	})
	return calls
}

// swallow lets the return statement n do all that it does, and return nil for its error.
func swallow(n site.Node, r returned) {
	if !n.Swallow(r.index, r.expr, r.origin == made) {
		skip(n, n)
	}
}
