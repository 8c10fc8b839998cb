package site

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
)

// A Node is a place in a file's syntax tree.
type Node struct {
	inspector.Cursor
	*File
}

// Up returns n's parent.
func (n Node) Up() Node { return Node{n.Parent(), n.File} }

// At returns the descendant of n that is node.
func (n Node) At(node ast.Node) Node {
	c, _ := n.FindNode(node)
	return Node{c, n.File}
}

// All yields n and its descendants of the given types, in source order.
func (n Node) All(types ...ast.Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := range n.Preorder(types...) {
			if !yield(Node{c, n.File}) {
				return
			}
		}
	}
}

// Edge says which field of its parent holds n.
func (n Node) Edge() edge.Kind {
	kind, _ := n.ParentEdge()
	return kind
}

// InList reports whether n is a statement of a block or a case, and so can be replaced by several
// statements. The init statement of an if, for example, cannot.
func (n Node) InList() bool {
	switch n.Edge() {
	case edge.BlockStmt_List, edge.CaseClause_Body, edge.CommClause_Body, edge.LabeledStmt_Stmt:
		return true
	}
	return false
}

// Next returns the statement after n in its list.
func (n Node) Next() (Node, bool) {
	for n.Edge() == edge.LabeledStmt_Stmt {
		n = n.Up()
	}
	for c, ok := n.NextSibling(); ok && n.InList(); c, ok = c.NextSibling() {
		if _, empty := c.Node().(*ast.EmptyStmt); !empty {
			return Node{c, n.File}, true
		}
	}
	return Node{}, false
}

// Terminates reports whether the statement n is the last on some path through a function that has
// results. If n is skipped, the compiler demands a return in its place.
func (n Node) Terminates() bool {
	for ; ; n = n.Up() {
		switch n.Node().(type) {
		case *ast.FuncDecl, *ast.FuncLit:
			return n.Function().Signature.Results().Len() > 0
		case *ast.ForStmt, *ast.RangeStmt:
			return false
		case *ast.CaseClause, *ast.CommClause:
		default:
			if _, followed := n.Next(); followed {
				return false
			}
		}
	}
}

// A Function is a declared function or a literal.
type Function struct {
	Node
	// Name is the declared name, or that of the variable or field that a literal is given to.
	Name string
	// Object is what a call of the function refers to: the declared function, or the variable that a
	// literal is assigned to. It may be nil.
	Object    types.Object
	Type      *ast.FuncType
	Body      *ast.BlockStmt
	Signature *types.Signature
}

// Function returns the innermost function that is or holds n. Outside any, its Body is nil.
func (n Node) Function() Function {
	for c := range n.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)) {
		f := Function{Node: Node{c, n.File}}
		switch node := c.Node().(type) {
		case *ast.FuncDecl:
			f.Name, f.Object, f.Type, f.Body = node.Name.Name, n.Package.Info.Defs[node.Name], node.Type, node.Body
			if f.Object != nil {
				f.Signature, _ = f.Object.Type().(*types.Signature)
			}
		case *ast.FuncLit:
			f.Type, f.Body = node.Type, node.Body
			f.Signature, _ = n.TypeOf(node).(*types.Signature)
			if name := f.givenTo(); name != nil {
				f.Name, f.Object = name.Name, n.Package.Info.Defs[name]
			}
		}
		if f.Signature == nil {
			f.Signature = new(types.Signature) // the literal is an argument of a cgo call, so it has no type information
		}
		return f
	}
	return Function{Signature: new(types.Signature)}
}

// givenTo returns the name that the expression n is assigned to, if any.
func (n Node) givenTo() *ast.Ident {
	var target ast.Expr
	switch kind, i := n.ParentEdge(); kind {
	case edge.AssignStmt_Rhs:
		target = n.Up().Node().(*ast.AssignStmt).Lhs[i]
	case edge.ValueSpec_Values:
		target = n.Up().Node().(*ast.ValueSpec).Names[i]
	case edge.KeyValueExpr_Value:
		target = n.Up().Node().(*ast.KeyValueExpr).Key
	}
	return LastName(target)
}

// Declaration names the top-level declaration that holds n, such as "Parser.Parse".
func (n Node) Declaration() (name string) {
	for c := range n.Enclosing((*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil)) {
		switch node := c.Node().(type) {
		case *ast.ValueSpec:
			name = node.Names[0].Name
		case *ast.FuncDecl:
			name = node.Name.Name
			if node.Recv.NumFields() > 0 {
				name = LastName(node.Recv.List[0].Type).String() + "." + name
			}
		}
	}
	return name
}

// A Guard is a condition that decides whether a node runs.
type Guard struct {
	// Text is empty if there is none.
	Text     string
	Pos, End token.Pos
}

// Guard returns the innermost guard of n within its function.
func (n Node) Guard() Guard {
	for ; n.Edge() != edge.FuncLit_Body && n.Edge() != edge.File_Decls; n = n.Up() {
		parent := n.Up().Node()
		upTo := func(end token.Pos) Guard { return Guard{n.Flat(parent.Pos(), end), parent.Pos(), end} }
		switch n.Edge() {
		case edge.IfStmt_Body:
			return upTo(parent.(*ast.IfStmt).Cond.End())
		case edge.IfStmt_Else:
			guard := upTo(parent.(*ast.IfStmt).Cond.End())
			guard.Text += " { … } else"
			return guard
		case edge.CaseClause_Body:
			return upTo(parent.(*ast.CaseClause).Colon + 1)
		case edge.CommClause_Body:
			return upTo(parent.(*ast.CommClause).Colon + 1)
		}
	}
	return Guard{}
}

// Guarded reports whether n has a Guard.
func (n Node) Guarded() bool { return n.Guard().Text != "" }

// statement returns the innermost statement, case or declaration that holds n. The init statement of
// an if or a for counts as part of that if or for.
func (n Node) statement() Node {
	for !n.InList() && n.Edge() != edge.File_Decls && n.Edge() != edge.GenDecl_Specs && n.Edge() != edge.IfStmt_Else {
		n = n.Up()
	}
	return n
}

// checkedAssignment returns the text of the statement before the if statement n, if it assigns a
// variable that n tests: the "err := f()" before "if err != nil".
func (n Node) checkedAssignment() string {
	check, isIf := n.Node().(*ast.IfStmt)
	if !isIf || check.Init != nil || !n.InList() {
		return ""
	}
	before, ok := n.PrevSibling()
	if !ok {
		return ""
	}
	if assign, ok := before.Node().(*ast.AssignStmt); ok {
		for name := range n.At(check.Cond).All((*ast.Ident)(nil)) {
			if slices.ContainsFunc(assign.Lhs, func(target ast.Expr) bool { return n.Text(target) == n.Text(name.Node()) }) {
				return n.Text(assign)
			}
		}
	}
	return ""
}
