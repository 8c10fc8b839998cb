package guard

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// This file finds the verdicts that are kept in a boolean variable.

// decideBareReturn adds the mutant of a bare return in a decider, whose verdict is a named result.
func decideBareReturn(n site.Node) {
	fn := n.Function()
	d, decides := deciderOf(fn)
	if !decides || !n.InList() || taken(n) || n.Unimportant() || fn.Signature.Results().Len() > 1 {
		return
	}
	result := fn.Signature.Results().At(0)
	fixed := slices.ContainsFunc(earlier(n), func(before site.Node) bool {
		target, value := assigned(before)
		return target != nil && n.ObjectOf(target) == result && n.Constant(value) != nil
	})
	if !fixed {
		yes := "return " + n.Bool(d.yes)
		n.Replace(yes, n.Around(n.Node(), "if "+weave.Fire+" { "+yes+" }; ", ""))
	}
}

// assigned returns the two sides of a statement such as x = y or x := y, or nil.
func assigned(n site.Node) (target, value ast.Expr) {
	assign, ok := n.Node().(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 || assign.Tok != token.ASSIGN && assign.Tok != token.DEFINE {
		return nil, nil
	}
	return assign.Lhs[0], assign.Rhs[0]
}

// flagOf reports whether name is a local boolean on which a request's fate or a decider's verdict depends, and
// which of its values lets the input in.
func flagOf(n site.Node, name ast.Expr) (yes, ok bool) {
	flag, local := n.ObjectOf(name).(*types.Var)
	if !local || flag.Kind() != types.LocalVar || !site.Is(flag.Type(), types.IsBoolean) {
		return false, false
	}
	if d, decides := deciderOf(n.Function()); !(decides && d.named) && !seesRequest(n) && !isStanding(flag.Name()) && !goodWords.In(flag.Name()) {
		return false, false
	}
	// A flag such as single in "single && len(rows) == 0" only says when a check applies.
	return agreedValue(slices.DeleteFunc(n.Reads(name), func(read site.Node) bool {
		both, ok := read.Up().Node().(*ast.BinaryExpr)
		yes, _ := passingValue(read)
		return ok && both.Op == token.LAND && !yes
	}))
}

// decideFlag adds the mutants of a statement such as "allowed := a && b", or of a guarded "allowed = false".
func decideFlag(n site.Node) {
	target, value := assigned(n)
	if target == nil || !n.InList() || taken(n) || n.Unimportant() {
		return
	}
	yes, ok := flagOf(n, target)
	switch {
	case !ok:
	case n.Constant(value) == nil:
		// With one operand, the mutant would repeat that of the refusal.
		if parts := operands(value, joining(yes)); len(parts) > 1 {
			forceEach(n, parts, yes)
		}
	case isBool(n, value, !yes) && guardingIf(n) != nil && n.Node().(*ast.AssignStmt).Tok == token.ASSIGN:
		skip(n, n)
	}
}

// joining returns the operator each of whose operands must have the value yes for the whole to have it.
func joining(yes bool) token.Token {
	if yes {
		return token.LAND
	}
	return token.LOR
}

// raisesFlag reports whether the statement n is like "allowed = true", and so lets an input in.
func raisesFlag(n site.Node) bool {
	target, value := assigned(n)
	if target == nil || n.Constant(value) == nil {
		return false
	}
	yes, ok := flagOf(n, target)
	return ok && isBool(n, value, yes)
}
