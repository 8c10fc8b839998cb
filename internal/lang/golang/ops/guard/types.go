package guard

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

// signatureOf returns the signature of a function type, or nil.
func signatureOf(t types.Type) *types.Signature {
	signature, _ := t.Underlying().(*types.Signature)
	return signature
}

// member returns the exported field or method of t that has the name, or nil.
func member(t types.Type, name string) types.Object {
	object, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
	return object
}

// owned reports whether object is declared in the subject.
func owned(n site.Node, object types.Object) bool {
	return n.Package.Subject.Owns(site.PackagePath(object))
}

// wantedType returns the type that the place of the expression n asks for, or nil if it is not known.
func wantedType(n site.Node) types.Type {
	switch kind, i := n.ParentEdge(); kind {
	case edge.CallExpr_Args:
		call := n.Up().Node().(*ast.CallExpr)
		outer := signatureOf(n.TypeOf(call.Fun))
		if outer == nil || n.IsConversion(call) || outer.Params().Len() == 0 {
			return nil
		}
		want := outer.Params().At(min(i, outer.Params().Len()-1)).Type()
		if list, ok := want.(*types.Slice); ok && isVariadic(n) {
			return list.Elem()
		}
		return want
	case edge.ReturnStmt_Results:
		if results := n.Function().Signature.Results(); i < results.Len() {
			return results.At(i).Type()
		}
	case edge.KeyValueExpr_Value:
		if field, ok := n.ObjectOf(n.Up().Node().(*ast.KeyValueExpr).Key).(*types.Var); ok && field.IsField() {
			return field.Type()
		}
	}
	return nil
}
