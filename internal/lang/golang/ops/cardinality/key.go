package cardinality

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "cardinality.key", Revision: 1, Doc: `Blanks one part of a composite key, so that things which differ only
there collapse into one. A key is a struct or array literal, a concatenation, a
Sprintf or a Join that indexes a map, or that a function returns whose result
does so in the same package, or whose name ends in Key.`,
	Nodes: []ast.Node{(*ast.CompositeLit)(nil), (*ast.BinaryExpr)(nil), (*ast.CallExpr)(nil)},
	Find: func(n site.Node) {
		parts := slices.DeleteFunc(partsOf(n, n.Node().(ast.Expr)), func(part ast.Expr) bool { return n.Constant(part) != nil || n.IsNil(part) })
		if len(parts) > 1 && isKey(n, true, visitedSet{}) {
			for _, part := range parts {
				blank(n.At(part))
			}
		}
	},
})

var keyNames = catalog.Go("cardinality.keys")

// isKey reports whether the expression n is used as a key. If indirect is set, it also follows a local
// variable that n is assigned to.
func isKey(n site.Node, indirect bool, followed visitedSet) bool {
	n = n.Outermost()
	switch kind, i := n.ParentEdge(); kind {
	case edge.IndexExpr_Index:
		return isMap(n, n.Up().Node().(*ast.IndexExpr).X)
	case edge.ReturnStmt_Results:
		named := keyNames.Ends(strings.TrimSuffix(strings.TrimSuffix(n.Function().Name, "Of"), "For"))
		return i == 0 && isKeyType(n) && (named || followed.makesKeys(n.Function()))
	case edge.CallExpr_Args:
		call := n.Up().Node().(*ast.CallExpr)
		if n.IsConversion(call) {
			return isKey(n.Up(), indirect, followed)
		}
		return i == 1 && n.CallsBuiltin(call, "delete") || i == 0 && strings.HasPrefix(site.FullName(n.Callee(call)), "(*sync.Map).")
	}
	name := n.Local()
	return indirect && name != nil && slices.ContainsFunc(n.Reads(name), func(read site.Node) bool { return isKey(read, false, followed) })
}

// isKeyType reports whether n's type could be a map key. This rules out cryptographic keys, which
// functions named "…Key" also return.
func isKeyType(n site.Node) bool {
	t := n.TypeOf(n.Node().(ast.Expr))
	name := site.NameOfType(t)
	return types.Comparable(t) && name != "PublicKey" && name != "PrivateKey"
}

// partsOf returns what a composite is made of, or nil.
func partsOf(n site.Node, expr ast.Expr) (parts []ast.Expr) {
	switch e := expr.(type) {
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok {
				element = pair.Value
			}
			parts = append(parts, element)
		}
	case *ast.BinaryExpr:
		if e.Op != token.ADD || !site.Is(n.TypeOf(e), types.IsString) {
			return nil
		}
		for _, side := range []ast.Expr{e.X, e.Y} {
			if inner, ok := ast.Unparen(side).(*ast.BinaryExpr); ok {
				parts = append(parts, partsOf(n, inner)...)
			} else {
				parts = append(parts, side)
			}
		}
	case *ast.CallExpr:
		switch site.FullName(n.Callee(e)) {
		case "fmt.Sprintf":
			return slices.Clone(e.Args[1:])
		case "fmt.Sprint", "path.Join", "path/filepath.Join", "net.JoinHostPort":
			return slices.Clone(e.Args)
		case "strings.Join":
			if list, ok := e.Args[0].(*ast.CompositeLit); ok {
				return partsOf(n, list)
			}
		}
	}
	return parts
}

// blank adds a mutant in which the expression n is still evaluated, but yields the zero value of its
// type.
func blank(n site.Node) {
	t := n.TypeOf(n.Node().(ast.Expr))
	if site.Is(t, types.IsBoolean) {
		n.Force(false)
		return
	}
	if t == types.Typ[types.String] {
		n.Suffix("[:0]", weave.Patch{Before: weave.Open("Blank"), After: ")"})
		return
	}
	name := n.TypeText(t)
	// Skip floats: 0 and -0 are equal but print differently, so the probe could miss a change. Skip a
	// literal whose type is elided, which cannot be an argument.
	if literal, ok := n.Node().(*ast.CompositeLit); name == "" || !types.Comparable(t) || site.Is(t, types.IsFloat|types.IsComplex) || ok && literal.Type == nil {
		return
	}
	woven := weave.Patch{
		Before: "func(part " + name + ") (zero " + name + ") { if part != zero && " + weave.Fire + " { return }; return part }(", After: ")",
	}
	if site.Is(t, types.IsString) {
		n.Suffix("[:0]", woven)
	} else {
		n.Enclose("func("+name+") (_ "+name+") { return }(", ")", woven)
	}
}
