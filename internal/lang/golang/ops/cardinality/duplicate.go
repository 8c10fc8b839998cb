package cardinality

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "cardinality.duplicate", Revision: 1, Doc: `Lets a duplicate through: a lookup, a slices.Contains or a loop never
finds what the same function goes on to add, and isDuplicate(…) is never true.
Caches are left alone.`,
	Nodes: []ast.Node{(*ast.IndexExpr)(nil), (*ast.CallExpr)(nil), (*ast.IfStmt)(nil)},
	Find: func(n site.Node) {
		switch e := n.Node().(type) {
		case *ast.IndexExpr:
			if isMap(n, e.X) && !caches.In(site.LastName(e.X).String()) && (n.IsCondition() || commaOK(n) != nil) && addedLater(n, e.X, e.Index) {
				notFound(n)
			}
		case *ast.IfStmt:
			if match := scanMatch(n, e); match != nil {
				n.At(match).Force(false)
			}
		case *ast.CallExpr:
			name := site.FullName(n.Callee(e))
			if name == "(*sync.Map).LoadOrStore" || name == "slices.Contains" && len(e.Args) == 2 && addedLater(n, e.Args[0], e.Args[1]) ||
				searchesBeforeAppend(n, e) || asksIfDuplicate(n, e) {
				notFound(n)
			}
		}
	},
})

var (
	caches            = catalog.Go("cardinality.caches")
	duplicates        = catalog.Go("cardinality.duplicates")
	questions         = catalog.Go("cardinality.questions")
	mentionsDuplicate = regexp.MustCompile(`(?i)dup|already|twice|exists|conflict|redeclared|redefined|repeated|multiple`)
)

func isMap(n site.Node, expr ast.Expr) bool {
	_, ok := n.TypeOf(expr).Underlying().(*types.Map)
	return ok
}

func asksIfDuplicate(n site.Node, call *ast.CallExpr) bool {
	name := site.LastName(call.Fun).String()
	return questions.Starts(name) && duplicates.In(name) && site.Is(n.TypeOf(call), types.IsBoolean) &&
		!slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return site.IsError(n.TypeOf(arg)) })
}

// commaOK returns the assignment "value, ok := n", or nil.
func commaOK(n site.Node) *ast.AssignStmt {
	if assign, ok := n.Up().Node().(*ast.AssignStmt); ok && len(assign.Lhs) == 2 && len(assign.Rhs) == 1 && assign.Rhs[0] == n.Node() {
		return assign
	}
	return nil
}

// notFound adds a mutant in which the lookup n finds nothing. For "_, ok := m[k]" it forces the ok
// that the next if statement tests.
func notFound(n site.Node) {
	assign := commaOK(n)
	if assign == nil {
		if site.Is(n.TypeOf(n.Node().(ast.Expr)), types.IsBoolean) {
			n.Force(false)
		}
		return
	}
	check := n.Up().Up()
	if next, ok := n.Up().Next(); ok {
		check = next
	}
	stmt, ok := check.Node().(*ast.IfStmt)
	// If the code keeps the value and does not mention a duplicate, it is fetching an entry, not
	// checking for one.
	if !ok || n.Text(assign.Lhs[0]) != "_" && !mentionsDuplicate.MatchString(n.Flat(stmt.Body.Pos(), stmt.Body.End())) {
		return
	}
	for _, read := range n.Reads(assign.Lhs[1]) {
		if at := read.Node().Pos(); stmt.Cond.Pos() <= at && at < stmt.Cond.End() && read.IsCondition() {
			read.Force(false)
			return
		}
	}
}

// addedLater reports whether n's function goes on to put key into a map, or append it to a list.
func addedLater(n site.Node, collection, key ast.Expr) bool {
	fn := n.Function()
	if fn.Body == nil {
		return false
	}
	same := func(a, b ast.Expr) bool { return n.Text(a) == n.Text(b) }
	for later := range fn.All((*ast.AssignStmt)(nil)) {
		assign := later.Node().(*ast.AssignStmt)
		if assign.Pos() < n.Node().End() {
			continue
		}
		if entry, ok := assign.Lhs[0].(*ast.IndexExpr); ok && same(entry.X, collection) && same(entry.Index, key) {
			return true
		}
		if call, ok := assign.Rhs[0].(*ast.CallExpr); ok && n.CallsBuiltin(call, "append") && len(call.Args) == 2 &&
			same(assign.Lhs[0], collection) && same(call.Args[1], key) {
			return true
		}
	}
	return false
}
