package guard

import (
	"fmt"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.scope", Revision: 1, Doc: `Widens a query to the rows of every owner or tenant. In SQL,
"user_id = ?" becomes "(user_id = ? OR 1=1)", which keeps the parameters. In a
filter that is a map, a struct or a list of predicates, the owner is left out.`,
	Nodes: []ast.Node{(*ast.BasicLit)(nil), (*ast.KeyValueExpr)(nil), callExpr},
	Find: func(n site.Node) {
		switch node := n.Node().(type) {
		case *ast.BasicLit:
			widenSQL(n, node)
		case *ast.KeyValueExpr:
			widenFilter(n, node)
		case *ast.CallExpr:
			if edit, ok := withoutArgument(n); ok && testsOwner(n, node) {
				n.Add(edit)
				ownRow(n)
			}
		}
	},
})

var (
	ownerColumns    = catalog.Go("scope.owner_columns")
	ownerPredicates = catalog.Go("scope.owner_predicates")
	queryMethods    = catalog.Go("scope.query_methods")
	filterTypes     = catalog.Go("scope.filter_types")
	optionTypes     = catalog.Go("scope.option_types")
	filterNames     = catalog.Go("scope.filter_variables")
)

// isOwner reports whether expr is named like a column that holds an owner or a tenant.
func isOwner(expr ast.Expr) bool { return ownerColumns.Has(nameOf(expr)) }

// testsOwner reports whether call makes a predicate on the owner, such as note.HasOwnerWith(…) or
// q.Eq("UserID", id), for a query.
func testsOwner(n site.Node, call *ast.CallExpr) bool {
	column := nameOf(call) == "Eq" && len(call.Args) == 2 && ownerColumns.Has(stringOf(n, call.Args[0]))
	// ent's And needs one predicate at least.
	alone := len(n.Up().Node().(*ast.CallExpr).Args) == 1
	return column && (queryTaking(n) != "" || !alone) || ownerPredicates.Has(nameOf(call)) && (queryTaking(n) == "Where" || queryTaking(n) == "And" && !alone)
}

// queryTaking returns the name of the query method that has the expression n as an argument, or "".
func queryTaking(n site.Node) string {
	if call, ok := n.Up().Node().(*ast.CallExpr); ok && n.Edge() == edge.CallExpr_Args && queryMethods.Has(nameOf(call)) {
		return nameOf(call)
	}
	return ""
}

// widenFilter adds the mutant of the owner in a filter such as bson.M{"user_id": id} or &Note{UserID: id}.
func widenFilter(n site.Node, pair *ast.KeyValueExpr) {
	literal, filter := n.Up().Node().(*ast.CompositeLit), n.Up()
	if literal.Type == nil || !isOwner(pair.Key) && !ownerColumns.Has(stringOf(n, pair.Key)) {
		return
	}
	if filter.Edge() == edge.UnaryExpr_X {
		filter = filter.Up()
	}
	method := inQuery(filter)
	switch n.TypeOf(literal).Underlying().(type) {
	case *types.Map:
		named := filter.Local() != nil && filterNames.In(filter.Local().Name)
		if key := stringOf(n, pair.Key); key != "" && filter == n.Up() && (method != "" || named) && n.Predeclared("delete") {
			t := n.FlatText(literal.Type)
			opening := func(when string) string {
				return fmt.Sprintf("func(m %s) %[1]s { %s; return m }(", t, fmt.Sprintf(when, fmt.Sprintf("delete(m, %q)", key)))
			}
			filter.Replace(opening("%s")+n.Text(literal)+")", n.Around(literal, opening("if "+weave.Fire+" { %s }"), ")"))
			ownRow(n)
		}
	case *types.Struct:
		// GORM and xorm leave out the fields that are zero, and so does a store that takes a struct of optional filters.
		name := site.NameOfType(n.TypeOf(literal))
		_, optional := n.TypeOf(pair.Value).(*types.Pointer)
		if (method == "Where" || filterTypes.In(name) && (optional || optionTypes.Ends(name))) && !isNothing(n, pair.Value) {
			zeroField(n, pair)
		}
	}
}

// inQuery returns the name of the query method that is given the filter n, alone or in a list such as sq.And{…}.
func inQuery(n site.Node) string {
	for n.Edge() == edge.CompositeLit_Elts {
		n = n.Up()
	}
	return queryTaking(n)
}
