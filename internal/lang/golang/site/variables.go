package site

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
)

type mentionsKey struct{ file *File }

// mentions returns every place in the file that names a local variable, its declaration first.
func (n Node) mentions(variable types.Object) []Node {
	return Memo(n.Package, mentionsKey{n.File}, func() map[types.Object][]Node {
		all := map[types.Object][]Node{}
		for c := range n.Enclosing((*ast.File)(nil)) {
			for name := range (Node{c, n.File}).All((*ast.Ident)(nil)) {
				if v, ok := n.ObjectOf(name.Node().(*ast.Ident)).(*types.Var); ok && !v.IsField() && !IsGlobal(v) {
					all[v] = append(all[v], name)
				}
			}
		}
		return all
	})[variable]
}

// written reports whether the name n is being declared or assigned to.
func (n Node) written() bool {
	return n.Edge() == edge.AssignStmt_Lhs || n.Edge() == edge.ValueSpec_Names || n.Edge() == edge.Field_Names
}

// Reads returns the places that read the local variable which name names.
func (n Node) Reads(name ast.Expr) (reads []Node) {
	for _, mention := range n.mentions(n.ObjectOf(name)) {
		if !mention.written() {
			reads = append(reads, mention)
		}
	}
	return reads
}

// FirstValue returns the first value that is given to the local variable which name names, or nil.
func (n Node) FirstValue(name ast.Expr) ast.Expr {
	for _, mention := range n.mentions(n.ObjectOf(name)) {
		_, i := mention.ParentEdge()
		switch parent := mention.Up().Node().(type) {
		case *ast.AssignStmt:
			if mention.written() && len(parent.Lhs) == len(parent.Rhs) && (parent.Tok == token.DEFINE || parent.Tok == token.ASSIGN) {
				return parent.Rhs[i]
			}
		case *ast.ValueSpec:
			if mention.written() && len(parent.Names) == len(parent.Values) {
				return parent.Values[i]
			}
		}
	}
	return nil
}

// Local returns the local variable that the expression n is assigned to, or nil.
func (n Node) Local() *ast.Ident {
	if name := n.Outermost().givenTo(); name != nil && len(n.mentions(n.ObjectOf(name))) > 0 && n.Outermost().Up().At(name).written() {
		return name
	}
	return nil
}

// Visible reports whether object can be referred to by its name at n, and is not shadowed.
func (n Node) Visible(object types.Object) bool { return n.lookup(object.Name()) == object }

// ImportName returns the name by which a package is known at n, or "".
func (n Node) ImportName(path string) string {
	scope := n.Package.Info.Scopes[n.Syntax]
	for _, name := range scope.Names() {
		if imported, ok := scope.Lookup(name).(*types.PkgName); ok && imported.Imported().Path() == path && n.Visible(imported) {
			return name
		}
	}
	return ""
}

// NameOfType returns the name of the type that t is or points to, or "".
func NameOfType(t types.Type) string {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj().Name()
	}
	return ""
}
