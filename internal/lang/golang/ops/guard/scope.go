package guard

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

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
			if edit, ok := withoutArgument(n); ok && ownerPredicates.Has(nameOf(node)) && queryTaking(n) == "Where" {
				n.Add(edit)
			}
		}
	},
})

var (
	ownerColumns    = catalog.Go("scope.owner_columns")
	ownerPredicates = catalog.Go("scope.owner_predicates")
	queryMethods    = catalog.Go("scope.query_methods")
	filterNames     = catalog.Go("scope.filter_variables")

	// sqlCondition matches a comparison of a column with a parameter. Its groups are the word before it, the
	// comparison, and the column.
	sqlCondition = regexp.MustCompile(`(?i)(^.|\b(?:where|and|on))(?:\s|\\[nt]|\()*` +
		`((?:\w+\.)?(\w+)\s*(?:=\s*` + sqlParameter + `|(?:=\s*any|\bin)\s*\(\s*` + sqlParameter + `\s*\)|\bin\s+\?))`)
)

const sqlParameter = `(?:\$%d|\$\d+(?:::\w+)?|\?\d*|[:@]\w+|%[dsv]|'%[sv]')`

// isOwner reports whether expr is named like a column that holds an owner or a tenant.
func isOwner(expr ast.Expr) bool { return ownerColumns.Has(nameOf(expr)) }

// queryTaking returns the name of the query method that has the expression n as an argument, or "".
func queryTaking(n site.Node) string {
	if call, ok := n.Up().Node().(*ast.CallExpr); ok && n.Edge() == edge.CallExpr_Args && queryMethods.Has(nameOf(call)) {
		return nameOf(call)
	}
	return ""
}

func widenSQL(n site.Node, literal *ast.BasicLit) {
	if literal.Kind != token.STRING || !strings.ContainsAny(literal.Value, "?$:@%") {
		return
	}
	text := n.Text(literal)
	start, _ := n.Span(literal)
	for _, match := range sqlCondition.FindAllStringSubmatchIndex(text, -1) {
		from, to, condition := match[4], match[5], text[match[4]:match[5]]
		// A condition with no keyword before it may be an assignment, or part of a URL or a message.
		opens := match[2] == 0
		if !ownerColumns.Has(text[match[6]:match[7]]) || opens && !isCondition(n) || inMessage(n) {
			continue
		}
		wide := "(" + condition + " OR 1=1)"
		edit := site.Edit{Start: start + from, End: start + to, Replacement: wide}
		if isVariableString(n) {
			edited := site.Flatten([]byte(text[:from] + wide + text[to:]))
			edit.Patches = []weave.Patch{n.Around(literal, "[2]string{", ", "+edited+"}["+weave.Runtime+".Index("+weave.Fire+")]")}
		}
		n.Add(edit)
	}
}

// isCondition reports whether the string n is given to a query method, or added to a list of conditions.
func isCondition(n site.Node) bool {
	if call, ok := n.Up().Node().(*ast.CallExpr); ok && site.FullName(n.Callee(call)) == "fmt.Sprintf" {
		n = n.Up()
	}
	switch parent := n.Up().Node().(type) {
	case *ast.CallExpr:
		return queryTaking(n) != "" || n.CallsBuiltin(parent, "append") && filterNames.In(nameOf(parent.Args[0]))
	case *ast.CompositeLit:
		n = n.Up()
	}
	if pair, ok := n.Up().Node().(*ast.KeyValueExpr); ok {
		return filterNames.In(nameOf(pair.Key))
	}
	return n.Local() != nil && filterNames.In(n.Local().Name)
}

// inMessage reports whether n is part of a log line or of an error's text.
func inMessage(n site.Node) bool {
	for ; !n.InList() && n.Edge() != edge.File_Decls; n = n.Up() {
		if call, ok := n.Up().Node().(*ast.CallExpr); ok && (n.IsLogging(call) || site.FullName(n.Callee(call)) == "fmt.Errorf") {
			return true
		}
	}
	return false
}

// isVariableString reports whether a string that is no constant could stand where the literal n does.
func isVariableString(n site.Node) bool {
	for n.Edge() == edge.BinaryExpr_X || n.Edge() == edge.BinaryExpr_Y || n.Edge() == edge.ParenExpr_X {
		n = n.Up()
	}
	for c := range n.Enclosing((*ast.GenDecl)(nil)) {
		if c.Node().(*ast.GenDecl).Tok != token.VAR {
			return false
		}
	}
	return n.Predeclared("string") && types.Identical(types.Default(n.TypeOf(n.Node().(ast.Expr))), types.Typ[types.String])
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
	method := queryTaking(filter)
	switch n.TypeOf(literal).Underlying().(type) {
	case *types.Map:
		named := filter.Local() != nil && filterNames.In(filter.Local().Name)
		if key := stringOf(n, pair.Key); key != "" && filter == n.Up() && (method != "" || named) && n.Predeclared("delete") {
			t := n.FlatText(literal.Type)
			opening := func(when string) string {
				return fmt.Sprintf("func(m %s) %[1]s { %s; return m }(", t, fmt.Sprintf(when, fmt.Sprintf("delete(m, %q)", key)))
			}
			filter.Replace(opening("%s")+n.Text(literal)+")", n.Around(literal, opening("if "+weave.Fire+" { %s }"), ")"))
		}
	case *types.Struct:
		// GORM and xorm leave out the fields that are zero.
		if field := n.ObjectOf(pair.Key); method == "Where" && field != nil && n.TypeText(field.Type()) != "" {
			both := "[2]" + n.TypeText(field.Type()) + "{"
			n.At(pair.Value).Replace(both+n.Text(pair.Value)+"}[1]", n.Around(pair.Value, both, "}["+weave.Runtime+".Index("+weave.Fire+")]"))
		}
	}
}
