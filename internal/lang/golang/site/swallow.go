package site

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// SwallowValue turns the error that expr yields into nil. The site is the part of n that shown spans.
func (n Node) SwallowValue(shown ast.Node, expr ast.Expr) {
	name := n.ErrorName()
	plain := "func(" + name + ") (_ " + name + ") { return }("
	if n.Predeclared("nil") {
		plain = "func(" + name + ") " + name + " { return nil }("
	}
	n.Wrap(shown, expr, plain, ")", weave.Open("Swallow"))
}

// Wrap puts expr between before and after, or, when woven, in a call that opens with woven.
func (n Node) Wrap(shown ast.Node, expr ast.Expr, before, after, woven string) {
	start, end := n.Span(shown)
	from, to := n.Span(expr)
	n.Add(Edit{
		Start: start, End: end,
		Replacement: string(n.Bytes[start:from]) + before + n.Text(expr) + after + string(n.Bytes[to:end]),
		Patches:     []weave.Patch{{Start: from, End: to, Before: woven, After: ")"}},
	})
	n.Claim()
}

// Swallow lets the return statement n do all that it does, and return nil for
// the error at index. expr yields that error, and is nil in a bare return; certain
// says that it is never nil. Swallow reports whether the edit could be written.
func (n Node) Swallow(index int, expr ast.Expr, certain bool) bool {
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
		n.Claim()
	case len(operands) == 1:
		n.swallowCall(index, zero, certain)
	case types.Identical(results.At(index).Type(), ErrorType):
		n.SwallowValue(n.Node(), expr)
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

// swallowCall deals with a return whose one operand yields all of the results.
func (n Node) swallowCall(index int, zero string, certain bool) {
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
	n.Claim()
}
