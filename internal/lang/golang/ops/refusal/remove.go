package refusal

import (
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// The edits in this file never delete code. They put it inside "if false", so that variables and
// imports stay used and line numbers stay the same.

// skip adds a mutant that skips the statements from first to last. If the function would then lack a
// final return, the mutant adds one that returns no error.
func skip(first, last site.Node) { skipThen(first, last, Accept(last, -1)) }

// skipThen is skip with the final return given as ending.
func skipThen(first, last site.Node, ending string) {
	first.Add(Skipping(first, last, ending))
	for n := first; n != last; n, _ = n.Next() {
		n.MarkHandled()
	}
	last.MarkHandled()
}

// Skipping returns the edit that skips the statements from first to last. If the function would then
// lack a final return, ending follows them.
func Skipping(first, last site.Node, ending string) site.Edit {
	start, _ := first.Span(first.Node())
	_, end := last.Span(last.Node())
	after := " }"
	if last.Terminates() {
		after += "; " + ending
	}
	return site.Edit{
		Start: start, End: end,
		Replacement: "if " + first.Bool(false) + " { " + string(first.Bytes[start:end]) + after,
		Patches:     []weave.Patch{{Start: start, End: end, Before: "if !" + weave.Fire + " { ", After: after}},
	}
}

// Accept returns the statement that must follow n when n is skipped, or "" if none is needed. It is
// n's return with nil for each error, and true for the result at index yes.
func Accept(n site.Node, yes int) string {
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
		switch isError := holdsError(results.At(i).Type()); {
		case len(stmt.Results) == 0:
			if isError && results.At(i).Name() != "_" {
				resets += results.At(i).Name() + " = " + zero + "; "
			} else if i == yes && results.At(i).Name() != "_" {
				resets += results.At(i).Name() + " = " + n.Bool(true) + "; "
			}
		case isError:
			operands = append(operands, zero)
		case i == yes:
			operands = append(operands, n.Bool(true))
		default:
			operands = append(operands, site.Flatten([]byte(n.Text(stmt.Results[i]))))
		}
	}
	return strings.TrimSpace(resets + "return " + strings.Join(operands, ", "))
}

// WithReturn returns the return statement that follows n, if only calls and assignments come between
// them. Otherwise it returns n.
func WithReturn(n site.Node) site.Node {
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

// skipUnless adds a mutant that evaluates one operand of the statement n, and runs the rest of n only
// if the value is harmless. harmless is that condition, with %s for the value. So os.Exit(run())
// becomes "if verdict := (run()); verdict == 0 { os.Exit(verdict) }".
func skipUnless(n site.Node, operand ast.Expr, harmless string) {
	start, end := n.Span(n.Node())
	from, to := n.Span(operand)
	name := n.Fresh("verdict")
	// Calls that came before the operand must still run before it, so they move to the header of the
	// if too.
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
	n.MarkHandled()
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
			runs = e.Op == token.LAND || e.Op == token.LOR // keep it whole, since its right side may not run
		}
		if runs && n.Constant(expr) == nil {
			calls = append(calls, expr)
		}
		return !runs
	})
	return calls
}

// dropError adds a mutant in which the return statement n evaluates its operands, but returns nil for
// its error. If that cannot be written, the mutant skips n.
func dropError(n site.Node, r returned) {
	if !n.DropError(r.index, r.expr, r.origin == made) {
		skip(n, n)
	}
}
