package logic

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
	"github.com/naysay/naysay/internal/mutant"
)

var _ = Family.Add(&site.Operator{
	Operator: mutant.Operator{Name: "logic.drop", Revision: 1, Doc: `Drops one operand of && or ||, so that it is not evaluated. It fires when
that operand decides the result, or whenever it is reached if it could panic
or have an effect.`},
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

// without writes e less one operand. If the build needs that text, a constant short-circuits it.
func without(n site.Node, e *ast.BinaryExpr, operand ast.Expr) string {
	kept := e.X
	if operand == e.X {
		kept = e.Y
	}
	_, basic := n.TypeOf(e).(*types.Basic)
	if basic && n.Removable(operand) && strings.Count(n.Text(kept), "\n") == strings.Count(n.Text(e), "\n") && !n.Overtaken() {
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
	// neutral appends a switch that gives the operand the value which decides nothing.
	not, join := "", " || "
	if e.Op == token.LOR {
		not, join = "!", " && "
	}
	neutral := func(differs string) string { return not + n.Flag(site.Probe(differs)) }
	weight := n.Weigh(operand)
	if weight.Risk >= site.Panics {
		return n.Around(operand, "("+neutral("")+join+"(", "))")
	}
	before := "(("
	if len(weight.Pointers) > 0 {
		before = "(" + neutral(strings.TrimSuffix(weight.NilOr(), " || ")) + join + "("
	}
	return n.Around(operand, before, ")"+join+neutral(undecided(n.At(operand), e.Op, not))+")")
}

// undecided writes a test that the operands after n would not give the same
// result anyway, as far as they can be evaluated ahead of their turn.
func undecided(n site.Node, op token.Token, not string) string {
	var tests []string
	for ; ; n = n.Up() {
		parent, ok := n.Up().Node().(*ast.BinaryExpr)
		if !ok || parent.Op != op || n.Edge() == edge.BinaryExpr_X && n.Weigh(parent.Y).Risk != site.Private {
			return strings.Join(tests, " && ")
		}
		if n.Edge() == edge.BinaryExpr_X {
			tests = append(tests, not+n.Flag("("+n.FlatText(parent.Y)+")"))
		}
	}
}
