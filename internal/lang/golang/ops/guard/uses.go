package guard

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/ops/refusal"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// deciderByUse reports whether the calls of fn show that it is a decider, whatever it is called.
func deciderByUse(fn site.Function, calls []site.Node) (d decider, ok bool) {
	results := fn.Signature.Results()
	if boolResult(fn.Signature) != 0 || results.Len() > 2 || results.Len() == 2 && !site.IsError(results.At(1).Type()) || refusal.IsHelper(fn) {
		return d, false
	}
	var uses []site.Node
	for _, call := range calls {
		if assign, kept := call.Up().Node().(*ast.AssignStmt); kept && len(assign.Rhs) == 1 {
			uses = append(uses, call.Reads(assign.Lhs[0])...)
		} else {
			uses = append(uses, call)
		}
	}
	d.yes, ok = agreedValue(uses)
	decides := func(use site.Node) bool { _, ok := passingValue(use); return ok }
	// Where a request's fate depends on it, other uses do not matter. Any other predicate must have no other job.
	if !parsers.Starts(fn.Name) && slices.ContainsFunc(uses, func(use site.Node) bool { return seesRequest(use) && decides(use) }) {
		return d, ok
	}
	idle := slices.ContainsFunc(uses, func(use site.Node) bool { return !decides(use) })
	return d, ok && !idle && !fn.Object.Exported() && fn.Signature.Params().Len() > 0 && results.Len() == 1
}

// agreedValue reports whether some of the uses of a boolean decide on a refusal, and the same value avoids it in all
// of those.
func agreedValue(uses []site.Node) (yes, ok bool) {
	for _, use := range uses {
		if value, decides := passingValue(use); decides {
			if ok && value != yes {
				return false, false
			}
			yes, ok = value, true
		}
	}
	return yes, ok
}

// passingValue reports whether the boolean expression n decides on a refusal, and which value avoids it.
func passingValue(n site.Node) (yes, ok bool) {
	switch parent := n.Up().Node().(type) {
	case *ast.ParenExpr:
		return passingValue(n.Up())
	case *ast.UnaryExpr:
		yes, ok = passingValue(n.Up())
		return !yes, ok
	case *ast.BinaryExpr:
		if site.IsLogical(parent) {
			return passingValue(n.Up())
		}
	case *ast.ReturnStmt:
		d, decides := deciderOf(n.Function())
		return d.yes, decides && d.named
	case *ast.IfStmt:
		if n.Edge() != edge.IfStmt_Cond {
			break
		}
		if anyOf(n.Up(), parent.Body.List, saysNo) {
			return false, true
		}
		otherwise, _ := parent.Else.(*ast.BlockStmt)
		return true, seesRequest(n) && (anyOf(n.Up(), parent.Body.List, saysYes) || otherwise != nil && anyOf(n.Up(), otherwise.List, saysNo))
	}
	return false, false
}

// anyOf reports whether test is true of one of the statements, which are descendants of n.
func anyOf(n site.Node, list []ast.Stmt, test func(site.Node) bool) bool {
	return slices.ContainsFunc(list, func(stmt ast.Stmt) bool { return test(n.At(stmt)) })
}

// saysNo reports whether the statement n returns a new error, or turns a request away.
func saysNo(n site.Node) bool {
	return refusal.MakesError(n) || isAnswer(n) || returnsRefusal(n) || seesRequest(n) && returnsConstant(n, false)
}

// saysYes reports whether the statement n is the yes of a decider, or of a middleware that can refuse.
func saysYes(n site.Node) bool {
	if !passesOn(n) {
		return returnsConstant(n, true)
	}
	for other := range refusal.Inside(n.Function(), exprStmt, ifStmt, returnStmt) {
		if refusesRequest(other) {
			return true
		}
	}
	return false
}

// returnsConstant reports whether the statement n returns a decider's yes, or else its no.
func returnsConstant(n site.Node, yes bool) bool {
	stmt, returns := n.Node().(*ast.ReturnStmt)
	if !returns {
		return false
	}
	fn := n.Function()
	d, decides := deciderOf(fn)
	return decides && d.named && len(stmt.Results) == fn.Signature.Results().Len() && isBool(n, stmt.Results[boolResult(fn.Signature)], d.yes == yes)
}
