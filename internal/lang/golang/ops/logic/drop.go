package logic

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "logic.drop", Revision: 1, Doc: `Drops one operand of && or ||, so that it is not evaluated. It fires when
that operand decides the result, or whenever it is reached if it could panic
or have an effect.`,
	Nodes: []ast.Node{binaryExpr},
	Find: func(n site.Node) {
		e, ok := logical(n)
		if !ok {
			return
		}
		for _, operand := range []ast.Expr{e.X, e.Y} {
			// In a && b && c, the operands are a, b and c.
			if inner, ok := ast.Unparen(operand).(*ast.BinaryExpr); !ok || inner.Op != e.Op {
				n.Replace(without(n, e, operand), weaveDrop(n, e, operand))
			}
		}
	},
})

// without returns the text of e with one operand dropped. If deleting the operand would not compile,
// or would move lines, it is short-circuited by a constant instead: (true || x).
func without(n site.Node, e *ast.BinaryExpr, operand ast.Expr) string {
	kept := e.X
	if operand == e.X {
		kept = e.Y
	}
	_, basic := n.TypeOf(e).(*types.Basic)
	if basic && n.Removable(operand) && strings.Count(n.Text(kept), "\n") == strings.Count(n.Text(e), "\n") && !n.OrderSensitive() {
		return n.Text(kept)
	}
	bypass := n.Bool(true) + " || "
	if e.Op == token.LOR {
		bypass = n.Bool(false) + " && "
	}
	start, end := n.Span(e)
	from, to := n.Span(operand)
	return string(n.Bytes[start:from]) + "(" + bypass + n.Text(operand) + ")" + string(n.Bytes[to:end])
}

func weaveDrop(n site.Node, e *ast.BinaryExpr, operand ast.Expr) weave.Patch {
	// neutral returns a probe that, when the mutant is on, has the value that leaves the result to the
	// other operands: true for &&, false for ||.
	not, join := "", " || "
	if e.Op == token.LOR {
		not, join = "!", " && "
	}
	neutral := func(differs string) string { return not + n.Untyped(site.Probe(differs)) }
	assessed := n.Assess(operand)
	if assessed.Risk >= site.Panics {
		return n.Around(operand, "("+neutral("")+join+"(", "))")
	}
	before := "(("
	if len(assessed.Pointers) > 0 {
		before = "(" + neutral(strings.TrimSuffix(assessed.NilOr(), " || ")) + join + "("
	}
	return n.Around(operand, before, ")"+join+neutral(undecided(n.At(operand), e.Op, not))+")")
}

// undecided returns a condition that is true unless the operands after n would decide the result
// anyway. It includes only those that are safe to evaluate early.
func undecided(n site.Node, op token.Token, not string) string {
	var tests []string
	for ; ; n = n.Up() {
		parent, ok := n.Up().Node().(*ast.BinaryExpr)
		if !ok || parent.Op != op || n.Edge() == edge.BinaryExpr_X && n.Assess(parent.Y).Risk != site.Private {
			return strings.Join(tests, " && ")
		}
		if n.Edge() == edge.BinaryExpr_X {
			tests = append(tests, not+n.Untyped("("+n.FlatText(parent.Y)+")"))
		}
	}
}
