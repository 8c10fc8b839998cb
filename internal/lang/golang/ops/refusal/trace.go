package refusal

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// trace returns the origin of the error that is written as name at the statement from. It walks
// backwards to the nearest test of that error or assignment to it, and ignores loops and aliases. A
// wrong guess changes only which operator reports a site, not whether its mutant is caught.
func trace(from site.Node, name string) origin {
	t := tracer{name: name}
	for n := from; n.Edge() != edge.FuncDecl_Body && n.Edge() != edge.FuncLit_Body && n.Edge() != edge.File_Decls; n = n.Up() {
		if found, ok := t.before(n); ok {
			if found == made && t.ambiguous {
				return elsewhere
			}
			return found
		}
	}
	return elsewhere
}

type tracer struct {
	name string
	// ambiguous is set once the walk has passed a branch that may have assigned another value.
	ambiguous bool
}

// before looks for the origin in the code that runs before n within its parent. It reports whether it
// found one.
func (t *tracer) before(n site.Node) (origin, bool) {
	parent := n.Up()
	switch n.Edge() {
	case edge.IfStmt_Body, edge.IfStmt_Else:
		stmt := parent.Node().(*ast.IfStmt)
		if found, ok := t.given(n, stmt.Cond, n.Edge() == edge.IfStmt_Body); ok {
			return found, true
		}
		return t.after(parent, stmt.Init)
	case edge.SwitchStmt_Body:
		return t.after(parent, parent.Node().(*ast.SwitchStmt).Init)
	case edge.TypeSwitchStmt_Body:
		return t.after(parent, parent.Node().(*ast.TypeSwitchStmt).Init)
	case edge.ForStmt_Body:
		return t.given(n, parent.Node().(*ast.ForStmt).Cond, true)
	case edge.RangeStmt_Body:
		return elsewhere, t.is(n, parent.Node().(*ast.RangeStmt).Value)
	}
	switch n.Node().(type) {
	case *ast.CaseClause, *ast.CommClause:
		return elsewhere, false // the clauses above did not run
	}
	if !n.InList() {
		return elsewhere, false
	}
	for c, ok := n.PrevSibling(); ok; c, ok = c.PrevSibling() {
		if stmt, ok := c.Node().(ast.Stmt); ok {
			if found, ok := t.after(parent, stmt); ok {
				return found, true
			}
		}
	}
	if n.Edge() == edge.CaseClause_Body {
		return t.inCase(parent)
	}
	return elsewhere, false
}

func (t *tracer) inCase(clause site.Node) (origin, bool) {
	cases := clause.Node().(*ast.CaseClause).List
	var subject ast.Node
	switch stmt := clause.Up().Up().Node().(type) {
	case *ast.TypeSwitchStmt:
		subject = stmt.Assign
	case *ast.SwitchStmt:
		subject = stmt.Tag
		if stmt.Tag == nil {
			return t.inTaglessCase(clause, stmt)
		}
	}
	if !t.mentioned(clause, subject) {
		return elsewhere, false
	}
	if slices.ContainsFunc(cases, clause.IsNil) {
		return elsewhere, true
	}
	return passed, true
}

// inTaglessCase reads the switch as the chain of ifs that it stands for.
func (t *tracer) inTaglessCase(clause site.Node, stmt *ast.SwitchStmt) (origin, bool) {
	own := clause.Node().(*ast.CaseClause)
	for _, cond := range own.List {
		if found, ok := t.given(clause, cond, true); ok {
			return found, true
		}
	}
	for _, other := range stmt.Body.List {
		for _, cond := range other.(*ast.CaseClause).List {
			if isNil, known := t.implies(clause, cond, false); known && (own.List == nil || other.Pos() < own.Pos()) {
				return checked(isNil), true
			}
		}
	}
	return elsewhere, false
}

// after returns the origin that is known once stmt, a child of parent, has run without jumping away.
func (t *tracer) after(parent site.Node, stmt ast.Stmt) (origin, bool) {
	if stmt == nil {
		return elsewhere, false
	}
	n := parent.At(stmt)
	if check, ok := stmt.(*ast.IfStmt); ok && check.Else == nil && leaves(n, check.Body) {
		if t.declares(n, check.Init) {
			return elsewhere, false
		}
		if isNil, known := t.implies(n, check.Cond, false); known {
			return checked(isNil), true
		}
		return t.after(n, check.Init)
	}
	for inner := range n.All(assignStmt, (*ast.ValueSpec)(nil)) {
		direct := inner == n || inner.Up().Up() == n && inner.Edge() == edge.GenDecl_Specs
		if assign, ok := inner.Node().(*ast.AssignStmt); !direct && (!ok || assign.Tok == token.DEFINE) {
			continue // it declares a variable of its own
		}
		found, assigns := t.assigned(inner)
		if assigns && found == opaque && accumulates(inner) {
			continue // the added error is a site already, so keep tracing the list that it is added to
		}
		if assigns && (direct || found.uncertain()) {
			return found, true
		}
		t.ambiguous = t.ambiguous || assigns && found == elsewhere
	}
	return elsewhere, false
}

func (t *tracer) declares(n site.Node, init ast.Stmt) bool {
	assign, ok := init.(*ast.AssignStmt)
	return ok && assign.Tok == token.DEFINE && slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool { return t.is(n, e) })
}

// originKey caches the origin of an assignment. Without that, a chain of assignments takes exponential
// time.
type originKey struct{ target ast.Expr }

// assigned returns the origin of what an assignment or a declaration puts in the error.
func (t *tracer) assigned(n site.Node) (found origin, assigns bool) {
	var targets, values []ast.Expr
	switch node := n.Node().(type) {
	case *ast.AssignStmt:
		targets, values = node.Lhs, node.Rhs
	case *ast.ValueSpec:
		values = node.Values
		for _, name := range node.Names {
			targets = append(targets, name)
		}
	}
	i := slices.IndexFunc(targets, func(e ast.Expr) bool { return t.is(n, e) })
	if i < 0 || len(values) == 0 {
		return elsewhere, i >= 0
	}
	return site.Memo(n.Package, originKey{targets[i]}, func() origin {
		if len(values) == len(targets) {
			return originOf(n, values[i], 0, n.TypeOf(targets[i]))
		}
		return originOf(n, values[0], i, n.TypeOf(targets[i]))
	}), true
}

// given returns the origin that is known in a branch where cond has the given value.
func (t *tracer) given(n site.Node, cond ast.Expr, value bool) (origin, bool) {
	if cond == nil || !t.mentioned(n, cond) {
		return elsewhere, false
	}
	isNil, known := t.implies(n, cond, value)
	return checked(known && isNil), true
}

func checked(isNil bool) origin {
	if isNil {
		return elsewhere
	}
	return passed
}

// implies works out whether the error is nil, or the list empty, where cond has the given value.
func (t *tracer) implies(n site.Node, cond ast.Expr, value bool) (isNil, known bool) {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		return t.implies(n, e.X, !value)
	case *ast.BinaryExpr:
		if e.Op == token.LAND && value || e.Op == token.LOR && !value {
			if isNil, known = t.implies(n, e.X, value); known {
				return isNil, true
			}
			return t.implies(n, e.Y, value)
		}
		length, _ := e.X.(*ast.CallExpr)
		if t.is(n, e.X) && n.IsNil(e.Y) || t.is(n, e.Y) && n.IsNil(e.X) ||
			length != nil && n.CallsBuiltin(length, "len") && t.is(n, length.Args[0]) && n.Text(e.Y) == "0" {
			return (e.Op == token.EQL) == value, true
		}
	}
	return false, false
}

func (t *tracer) is(n site.Node, expr ast.Expr) bool {
	return expr != nil && int(expr.End()-expr.Pos()) == len(t.name) && n.Text(expr) == t.name
}

func (t *tracer) mentioned(n site.Node, in ast.Node) (found bool) {
	ast.Inspect(in, func(node ast.Node) bool {
		expr, _ := node.(ast.Expr)
		found = found || t.is(n, expr) && !isFieldName(n, expr)
		return !found
	})
	return found
}

// isFieldName reports whether expr is the err of p.err.
func isFieldName(n site.Node, expr ast.Expr) bool {
	_, bare := expr.(*ast.Ident)
	field, ok := n.ObjectOf(expr).(*types.Var)
	return bare && ok && field.IsField()
}

// leaves reports whether control never runs off the end of a block.
func leaves(n site.Node, block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch last := block.List[len(block.List)-1].(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return true
	default:
		return aborts(n.At(last))
	}
}
