package wallclock

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

var readers = []string{"Now", "Since", "Until"}

// Readings yields the calls in a file that read the wall clock, with no way to inject one.
func Readings(file site.Node) iter.Seq[site.Node] {
	return func(yield func(site.Node) bool) {
		for n := range file.All((*ast.CallExpr)(nil)) {
			callee := n.Callee(n.Node().(*ast.CallExpr))
			if site.PackagePath(callee) != "time" || !slices.Contains(readers, callee.Name()) {
				continue
			}
			if !implementsClock(n) && !isFallback(withMethods(n)) && !yield(n) {
				return
			}
		}
	}
}

func isTime(t types.Type) bool { return types.TypeString(types.Unalias(t), nil) == "time.Time" }

// withMethods returns time.Now().UTC() for the time.Now() in it.
func withMethods(n site.Node) site.Node {
	for n.Edge() == edge.SelectorExpr_X && n.Up().Edge() == edge.CallExpr_Fun {
		n = n.Up().Up()
	}
	return n
}

// implementsClock reports whether the function around n is the default implementation of an injectable
// clock.
func implementsClock(n site.Node) bool {
	fn := n.Function()
	if fn.Signature.Recv() != nil && slices.Contains(readers, fn.Name) {
		return true
	}
	if !isClockFunc(fn.Signature) {
		return false
	}
	if _, literal := fn.Node.Node().(*ast.FuncLit); literal && fn.Local() == nil {
		return true // the value of a field, an argument or a package's variable
	}
	// Otherwise something must take it as a value, assign over it, or have it in an interface.
	object := fn.Object
	if name := fn.Local(); name != nil {
		object = n.ObjectOf(name)
	}
	for _, file := range n.Package.Files {
		for name := range file.All((*ast.Ident)(nil)) {
			ident := name.Node().(*ast.Ident)
			if name.Edge() == edge.SelectorExpr_Sel {
				name = name.Up()
			}
			if n.Package.Info.Uses[ident] == object && object != nil && name.Edge() != edge.CallExpr_Fun ||
				fn.Signature.Recv() != nil && ident.Name == fn.Name && inInterface(name) {
				return true
			}
		}
	}
	return false
}

func inInterface(name site.Node) bool {
	return name.Edge() == edge.Field_Names && name.Up().Up().Edge() == edge.InterfaceType_Methods
}

func isClockFunc(s *types.Signature) bool {
	return s.Params().Len() == 0 && s.Results().Len() == 1 && isTime(s.Results().At(0).Type())
}

// isFallback reports whether value is used only when no clock or time was injected.
func isFallback(value site.Node) bool {
	fn, target := value.Function(), targetOf(value)
	if fn.Body == nil || target == "" {
		return false
	}
	for n := range fn.All((*ast.IfStmt)(nil)) {
		stmt := n.Node().(*ast.IfStmt)
		absent, ok := testsForClock(n, stmt.Cond)
		if !ok {
			continue
		}
		var lacking, having ast.Node = stmt.Else, stmt.Body
		if absent {
			lacking, having = having, lacking
		}
		// It is a fallback if it is in the branch that has no clock, or if the other branch supplies the same
		// target.
		if lacking != nil && n.At(lacking).Contains(value.Cursor) ||
			having != nil && !n.Contains(value.Cursor) && supplies(n.At(having), target, value.TypeOf(value.Node().(ast.Expr))) {
			return true
		}
	}
	return false
}

// targetOf returns what the expression n is assigned to, or "return", or "".
func targetOf(n site.Node) string {
	switch kind, i := n.ParentEdge(); kind {
	case edge.ReturnStmt_Results:
		return "return"
	case edge.AssignStmt_Rhs:
		return n.Text(n.Up().Node().(*ast.AssignStmt).Lhs[i])
	case edge.ValueSpec_Values:
		return n.Up().Node().(*ast.ValueSpec).Names[i].Name
	}
	return ""
}

// supplies reports whether a branch gives target a value of type t.
func supplies(branch site.Node, target string, t types.Type) bool {
	for n := range branch.All() {
		if expr, ok := n.Node().(ast.Expr); ok && targetOf(n) == target && types.Identical(n.TypeOf(expr), t) {
			return true
		}
	}
	return false
}

// testsForClock reports whether cond tests for a clock or a time, and whether it is true when there is none.
func testsForClock(n site.Node, cond ast.Expr) (absent, ok bool) {
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		absent, ok = testsForClock(n, e.X)
		return !absent, ok
	case *ast.CallExpr:
		return true, site.FullName(n.Callee(e)) == "(time.Time).IsZero"
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return testsForClock(n, e.Y) // as in c == nil || c.now == nil
		}
		return e.Op == token.EQL, n.IsNil(e.Y) && isClock(n.TypeOf(e.X))
	}
	return false, false
}

func isClock(t types.Type) bool {
	if method, _, _ := types.LookupFieldOrMethod(t, true, nil, "Now"); method != nil {
		t = method.Type()
	}
	switch t := t.Underlying().(type) {
	case *types.Signature:
		return isClockFunc(t)
	case *types.Pointer:
		return isTime(t.Elem())
	}
	return false
}
