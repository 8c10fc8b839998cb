package site

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
)

// A usage is what a file does with one of its local variables or imports.
type usage struct {
	// reads are the places that the compiler counts as uses.
	reads []token.Pos
	// shared is set if the variable's address is taken or a closure captures it. written is set if it
	// is assigned to after its declaration.
	shared, written bool
}

type usagesKey struct{ *File }

func (n Node) usage(object types.Object) usage {
	return Memo(n.Package, usagesKey{n.File}, func() map[types.Object]usage {
		all := map[types.Object]usage{}
		root, _ := n.Inspector().Root().FirstChild()
		for name := range (Node{root, n.File}).All((*ast.Ident)(nil)) {
			if used := n.Package.Info.Uses[name.Node().(*ast.Ident)]; isLocal(used) {
				all[used] = all[used].with(name, used)
			}
		}
		return all
	})[object]
}

func isLocal(object types.Object) bool {
	v, variable := object.(*types.Var)
	_, imported := object.(*types.PkgName)
	return imported || variable && !v.IsField() && !IsGlobal(v)
}

func (u usage) with(name Node, object types.Object) usage {
	if fn := name.Function(); fn.Body != nil && object.Pos() < fn.Node.Node().Pos() {
		u.shared = true
	}
	// Writing a field or an element, or taking its address, counts as doing so to the variable.
	whole := name
	for whole.Edge() == edge.ParenExpr_X || isPart(whole) {
		whole = whole.Up()
	}
	switch whole.Edge() {
	case edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value:
		u.written = true
		return u
	case edge.UnaryExpr_X:
		u.shared = u.shared || whole.Up().Node().(*ast.UnaryExpr).Op == token.AND
	case edge.SliceExpr_X, edge.SelectorExpr_X:
		u.shared = u.shared || takesAddress(whole)
	}
	u.reads = append(u.reads, name.Node().Pos())
	return u
}

// isPart reports whether n's parent is a field or an element stored within n.
func isPart(n Node) bool {
	switch n.Edge() {
	case edge.SelectorExpr_X:
		s := n.Package.Info.Selections[n.Up().Node().(*ast.SelectorExpr)]
		return s != nil && s.Kind() == types.FieldVal && !s.Indirect()
	case edge.IndexExpr_X:
		return mayBeArray(n)
	}
	return false
}

func mayBeArray(n Node) bool {
	t := n.TypeOf(n.Node().(ast.Expr))
	_, array := t.Underlying().(*types.Array)
	return array || types.IsInterface(t) // an interface here is a type parameter's constraint
}

// takesAddress reports whether slicing n, or selecting from it, takes its address.
func takesAddress(n Node) bool {
	selector, ok := n.Up().Node().(*ast.SelectorExpr)
	if !ok {
		return mayBeArray(n)
	}
	method, ok := n.ObjectOf(selector).(*types.Func)
	if !ok || method.Signature().Recv() == nil {
		return false
	}
	_, wants := method.Signature().Recv().Type().Underlying().(*types.Pointer)
	_, has := n.TypeOf(selector.X).Underlying().(*types.Pointer)
	return wants && !has
}

// IsPrivate reports whether only its own function's statements can read or write v.
func (n Node) IsPrivate(v *types.Var) bool { return isLocal(v) && !n.usage(v).shared }

// NeverSet reports whether v keeps the value that it was declared with.
func (n Node) NeverSet(v *types.Var) bool { return n.IsPrivate(v) && !n.usage(v).written }

// Removable reports whether expr can be deleted without changing line numbers, and without leaving a
// variable or an import unused.
func (n Node) Removable(expr ast.Expr) bool {
	first, _ := n.Position(n.Offset(expr.Pos()))
	last, _ := n.Position(n.Offset(expr.End()))
	removable := first == last
	outside := func(pos token.Pos) bool { return pos < expr.Pos() || pos >= expr.End() }
	ast.Inspect(expr, func(node ast.Node) bool {
		switch e := node.(type) {
		case *ast.SelectorExpr:
			if _, imported := n.ObjectOf(e.X).(*types.PkgName); imported {
				removable = removable && n.readElsewhere(n.ObjectOf(e.X), outside)
				return false
			}
		case *ast.Ident:
			object := n.Package.Info.Uses[e]
			dotted := IsGlobal(object) && object.Pkg() != n.Package.Types
			removable = removable && !dotted && (!isLocal(object) || n.readElsewhere(object, outside))
		}
		return removable
	})
	return removable
}

func (n Node) readElsewhere(object types.Object, outside func(token.Pos) bool) bool {
	if v, ok := object.(*types.Var); ok && v.Kind() != types.LocalVar {
		return true // parameters need not be used
	}
	for _, pos := range n.usage(object).reads {
		if outside(pos) {
			return true
		}
	}
	return false
}
