package site

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// DropErrorValue adds a mutant in which expr is still evaluated, but its error becomes nil. shown is
// the node that reports show as the site; it holds expr.
func (n Node) DropErrorValue(shown ast.Node, expr ast.Expr) {
	name := n.ErrorName()
	plain := "func(" + name + ") (_ " + name + ") { return }("
	if n.Predeclared("nil") {
		plain = "func(" + name + ") " + name + " { return nil }("
	}
	n.Wrap(shown, expr, plain, ")", weave.Open("Swallow"))
}

// Wrap adds a mutant that wraps expr, and marks n as handled. The plain form is before + expr + after.
// The woven form is openCall + expr + ")", so openCall must start a call whose last argument is expr.
// Reports give the node shown as the site.
func (n Node) Wrap(shown ast.Node, expr ast.Expr, before, after, openCall string) {
	start, end := n.Span(shown)
	from, to := n.Span(expr)
	n.Add(Edit{
		Start: start, End: end,
		Replacement: string(n.Bytes[start:from]) + before + n.Text(expr) + after + string(n.Bytes[to:end]),
		Patches:     []weave.Patch{{Start: from, End: to, Before: openCall, After: ")"}},
	})
	n.MarkHandled()
}

// DropError adds a mutant in which the return statement n evaluates its operands, but returns nil for
// the error at index. expr is the operand that yields that error, or nil in a bare return. certain
// says that the error is never nil. DropError reports whether the edit could be written.
func (n Node) DropError(index int, expr ast.Expr, certain bool) bool {
	results := n.Function().Signature.Results()
	operands := n.Node().(*ast.ReturnStmt).Results
	start, end := n.Span(n.Node())
	zero, _ := n.Zero(index)
	switch {
	case expr == nil:
		name := results.At(index).Name()
		reset := name + " = " + zero
		n.Add(Edit{Start: start, End: end, Replacement: reset + "; return", Patches: []weave.Patch{
			{Start: start, End: end, Before: "if " + name + " != " + zero + " && " + weave.Fire + " { " + reset + " }; "},
		}})
		n.MarkHandled()
	case len(operands) == 1:
		n.dropErrorOfCall(index, zero, certain)
	case types.Identical(results.At(index).Type(), ErrorType):
		n.DropErrorValue(n.Node(), expr)
	default:
		name, ok := n.ResultType(index)
		if !ok {
			return false // a variable hides the type that we would have to name
		}
		n.Wrap(n.Node(), expr, fmt.Sprintf("func(%s) %[1]s { return %s }(", name, zero), ")",
			fmt.Sprintf("func(e %s) %[1]s { if e != %s && %s { return %[2]s }; return e }(", name, zero, weave.Fire))
	}
	return true
}

// dropErrorOfCall is DropError for "return f()", where one call yields all of the results.
func (n Node) dropErrorOfCall(index int, zero string, certain bool) {
	start, end := n.Span(n.Node())
	list := func(err string) string {
		var names []string
		for i := range n.Function().Signature.Results().Len() {
			names = append(names, fmt.Sprintf("r%d", i))
		}
		names[index] = err
		return strings.Join(names, ", ")
	}
	rest := string(n.Bytes[start+len("return") : end])
	plain := "{ " + list("_") + " :=" + rest + "; return " + list(zero) + " }"
	if list("_") == "_" {
		plain = "_ =" + rest + "; return " + zero
	}
	fires := "err != " + zero + " && " + weave.Fire
	if certain {
		fires = weave.Fire
	}
	n.Add(Edit{Start: start, End: end, Replacement: plain, Patches: []weave.Patch{
		{Start: start, End: end, Before: "{ ", After: "; if " + fires + " { return " + list(zero) + " }; return " + list("err") + " }"},
		{Start: start, End: start + len("return"), Before: list("err") + " :=", Swap: true},
	}})
	n.MarkHandled()
}
