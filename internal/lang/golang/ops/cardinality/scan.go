package cardinality

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// This file finds duplicate checks that search a list for a candidate, and then append the candidate
// to that list.

// scanMatch returns the condition of an if statement, if it compares the current element of the loop
// around it with a candidate that is appended to the same list later. Otherwise it returns nil.
func scanMatch(n site.Node, stmt *ast.IfStmt) ast.Expr {
	if !n.InList() || !rejectsCandidate(n, stmt.Body) {
		return nil
	}
	loop := n.Up().Up()
	var list, element ast.Expr
	switch l := loop.Node().(type) {
	case *ast.RangeStmt:
		if list, element = l.X, l.Value; element == nil {
			element = l.Key
		}
	case *ast.ForStmt:
		if counter := counterOf(loop, l); counter != nil {
			for entry := range n.All((*ast.IndexExpr)(nil)) {
				if e := entry.Node().(*ast.IndexExpr); list == nil && n.Same(e.Index, counter) {
					list, element = e.X, counter
				}
			}
		}
	}
	if element == nil || !matches(loop, stmt.Cond, n.ObjectOf(element), list) {
		return nil
	}
	// If the code returns the element that it found, and no error, it is fetching the element, not
	// checking for a duplicate.
	if exit, ok := stmt.Body.List[len(stmt.Body.List)-1].(*ast.ReturnStmt); ok && len(exit.Results) > 0 &&
		mentions(n, exit.Results[0], n.ObjectOf(element)) && !slices.ContainsFunc(exit.Results, func(e ast.Expr) bool { return site.IsError(n.TypeOf(e)) }) {
		return nil
	}
	return stmt.Cond
}

// rejectsCandidate reports whether a block leaves its loop, or sets a flag for the code after it.
func rejectsCandidate(n site.Node, block *ast.BlockStmt) bool {
	return slices.ContainsFunc(block.List, func(stmt ast.Stmt) bool {
		switch s := stmt.(type) {
		case *ast.ReturnStmt:
			return true
		case *ast.BranchStmt:
			return s.Label != nil
		case *ast.AssignStmt:
			return site.Is(n.TypeOf(s.Lhs[0]), types.IsBoolean)
		}
		return n.At(stmt).Refuses()
	})
}

// searchesBeforeAppend reports whether call is such a duplicate check, written with
// slices.ContainsFunc or slices.IndexFunc.
func searchesBeforeAppend(n site.Node, call *ast.CallExpr) bool {
	if !searches(n, call) {
		return false
	}
	test, ok := call.Args[1].(*ast.FuncLit)
	if !ok || len(test.Body.List) != 1 {
		return false
	}
	answer, ok := test.Body.List[0].(*ast.ReturnStmt)
	return ok && len(answer.Results) == 1 && matches(n, answer.Results[0], n.At(test).Function().Signature.Params().At(0), call.Args[0])
}

var equalities = catalog.Go("cardinality.equalities")

// matches reports whether cond compares element for equality with a value that is appended to list
// after the node scan.
func matches(scan site.Node, cond ast.Expr, element types.Object, list ast.Expr) bool {
	var sides []ast.Expr
	switch e := ast.Unparen(cond).(type) {
	case *ast.BinaryExpr:
		if site.IsLogical(e) {
			return matches(scan, e.X, element, list) || matches(scan, e.Y, element, list)
		}
		if e.Op == token.EQL {
			sides = []ast.Expr{e.X, e.Y}
		}
	case *ast.CallExpr:
		if equalities.In(site.LastName(e.Fun).String()) {
			sides = e.Args
			if method, ok := e.Fun.(*ast.SelectorExpr); ok && len(sides) == 1 {
				sides = []ast.Expr{method.X, sides[0]}
			}
		}
	}
	if len(sides) != 2 || mentions(scan, sides[0], element) == mentions(scan, sides[1], element) || caches.In(site.LastName(list).String()) {
		return false
	}
	candidate := sides[0]
	if mentions(scan, candidate, element) {
		candidate = sides[1]
	}
	return appendedAfter(scan, list, candidate)
}

// appendedAfter reports whether, after n, the function appends to list a value that uses one of the
// variables in candidate.
func appendedAfter(n site.Node, list, candidate ast.Expr) bool {
	fn := n.Function()
	if fn.Body == nil {
		return false
	}
	for later := range fn.All((*ast.CallExpr)(nil)) {
		call := later.Node().(*ast.CallExpr)
		if call.Pos() < n.Node().End() || !n.CallsBuiltin(call, "append") || len(call.Args) != 2 || !n.Same(call.Args[0], list) {
			continue
		}
		for name := range n.At(candidate).All((*ast.Ident)(nil)) {
			if v, ok := n.ObjectOf(name.Node().(*ast.Ident)).(*types.Var); ok && !v.IsField() &&
				(mentions(n, call.Args[1], v) || mentions(n, n.FirstValue(call.Args[1]), v)) {
				return true
			}
		}
	}
	return false
}

// mentions reports whether expr, which may be nil, names the variable.
func mentions(n site.Node, expr ast.Expr, variable types.Object) (found bool) {
	if expr == nil || variable == nil {
		return false
	}
	ast.Inspect(expr, func(node ast.Node) bool {
		name, ok := node.(*ast.Ident)
		found = found || ok && n.ObjectOf(name) == variable
		return !found
	})
	return found
}
