package guard

import (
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

var (
	// sqlCondition matches a comparison of a column with a parameter, a truth value or the time. Its groups are the
	// word before it, the comparison, and the column.
	sqlCondition = regexp.MustCompile(`(?i)(^.|\b(?:where|and|on))(?:\s|\\[nt]|\()*` +
		`((?:` + sqlQuote + `\w+` + sqlQuote + `\.)?` + sqlQuote + `(\w+)` + sqlQuote +
		`\s*(?:=\s*` + sqlParameter + `|(?:=\s*any|\bin)\s*\(\s*` + sqlParameter + `\s*\)|\bin\s+\?` +
		`|=\s*(?:true|false|[01])\b|>=?\s*(?:` + sqlParameter + `|now\(\)|current_timestamp)))`)
)

// sqlQuote matches the quote around a name, if there is one, as it stands in either kind of string literal.
const sqlQuote = `(?:\\?"|\x60)?`

const sqlParameter = `(?:\$%d|\$\d+(?:::\w+)?|\?\d*|[:@]\w+|%[dsv]|'%[sv]')`

// widenSQL adds a mutant for each condition on who may see a row, in a string of SQL.
func widenSQL(n site.Node, literal *ast.BasicLit) {
	if literal.Kind != token.STRING || !strings.ContainsAny(literal.Value, "=>?$:@%") {
		return
	}
	text := n.Text(literal)
	start, _ := n.Span(literal)
	for _, match := range sqlCondition.FindAllStringSubmatchIndex(text, -1) {
		from, to, condition := match[4], match[5], text[match[4]:match[5]]
		// A condition with no keyword before it may be an assignment, or part of a URL or a message.
		opens := match[2] == 0
		if !narrowsAccess(n, text[match[6]:match[7]], condition) || opens && !isCondition(n) || inMessage(n) {
			continue
		}
		wide := "(" + condition + " OR 1=1)"
		edit := site.Edit{Start: start + from, End: start + to, Replacement: wide}
		if isVariableString(n) {
			edited := site.Flatten([]byte(text[:from] + wide + text[to:]))
			edit.Patches = []weave.Patch{n.Around(literal, "[2]string{", ", "+edited+"}["+weave.Runtime+".Index("+weave.Fire+")]")}
		}
		n.Add(edit)
		ownRow(n)
	}
}

var (
	stateColumns  = catalog.Go("scope.state_columns")
	expiryColumns = catalog.Go("scope.expiry_columns")
)

// narrowsAccess reports whether a condition on a column, in the string n, keeps rows from the caller.
func narrowsAccess(n site.Node, column, condition string) bool {
	switch {
	case strings.Contains(condition, ">"):
		return expiryColumns.Has(column)
	case !strings.ContainsAny(condition, "?$:@%"):
		return stateColumns.Has(column)
	}
	// Any reference that is compared with the caller's id is to an owner.
	call, ok := n.Up().Node().(*ast.CallExpr)
	return ownerColumns.Has(column) || stateColumns.Has(column) || ok && len(call.Args) == 2 && !strings.EqualFold(column, "id") &&
		strings.Count(n.Text(n.Node()), "?") == 1 && (isOwner(call.Args[1]) || ofCaller(n, call.Args[1]) && nameOf(call.Args[1]) == "ID")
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
