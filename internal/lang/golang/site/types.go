package site

import (
	"go/ast"
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// ErrorType is the predeclared type error.
var ErrorType = types.Universe.Lookup("error").Type()

// TypeOf returns the type of expr. Where that is unknown, as with cgo, it returns the invalid type,
// never nil.
func (f *File) TypeOf(expr ast.Expr) types.Type {
	if t := f.Package.Info.TypeOf(expr); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// ObjectOf returns what a name or a selector refers to, or nil.
func (f *File) ObjectOf(expr ast.Expr) types.Object {
	switch e := ast.Unparen(expr).(type) {
	case *ast.Ident:
		return f.Package.Info.ObjectOf(e)
	case *ast.SelectorExpr:
		return f.Package.Info.Uses[e.Sel]
	}
	return nil
}

// Constant returns the value of expr, or nil.
func (f *File) Constant(expr ast.Expr) constant.Value { return f.Package.Info.Types[expr].Value }

// IsNil reports whether expr is the predeclared nil.
func (f *File) IsNil(expr ast.Expr) bool { return f.Package.Info.Types[expr].IsNil() }

// IsConversion reports whether call converts a value and calls nothing.
func (f *File) IsConversion(call *ast.CallExpr) bool { return f.Package.Info.Types[call.Fun].IsType() }

// Callee returns the function, method, builtin or variable that call names, or nil.
func (f *File) Callee(call *ast.CallExpr) types.Object { return typeutil.Callee(f.Package.Info, call) }

// CallsBuiltin reports whether call calls the builtin of that name.
func (f *File) CallsBuiltin(call *ast.CallExpr, name string) bool {
	return f.Callee(call) == types.Universe.Lookup(name)
}

// FullName returns a function's name with its package, such as "os.Exit" or
// "(*log.Logger).Fatal", and "" for anything else.
func FullName(object types.Object) string {
	if fn, ok := object.(*types.Func); ok {
		return fn.Origin().FullName()
	}
	return ""
}

// PackagePath returns the import path of object's package, or "".
func PackagePath(object types.Object) string {
	if object == nil || object.Pkg() == nil {
		return ""
	}
	return object.Pkg().Path()
}

// IsGlobal reports whether object is declared at the top level of a package.
func IsGlobal(object types.Object) bool {
	return object != nil && object.Pkg() != nil && object.Parent() == object.Pkg().Scope()
}

// IsError reports whether values of t are errors.
func IsError(t types.Type) bool {
	return t.Underlying() != types.Typ[types.Invalid] && types.NewMethodSet(t).Lookup(nil, "Error") != nil &&
		types.Implements(t, ErrorType.Underlying().(*types.Interface))
}

// Is reports whether t is a basic type with one of the given properties.
func Is(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

// Nillable reports whether nil is a value of t.
func Nillable(t types.Type) bool {
	if _, generic := types.Unalias(t).(*types.TypeParam); generic {
		return false
	}
	switch t.Underlying().(type) {
	case *types.Interface, *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature:
		return true
	}
	return t.Underlying() == types.Typ[types.UnsafePointer]
}

// Unpack returns the types of the values that expr yields.
func (f *File) Unpack(expr ast.Expr) []types.Type {
	tuple, ok := f.TypeOf(expr).(*types.Tuple)
	if !ok {
		return []types.Type{f.TypeOf(expr)}
	}
	var all []types.Type
	for v := range tuple.Variables() {
		all = append(all, v.Type())
	}
	return all
}

// StatementCall returns the call that the statement n consists of, or nil.
func (n Node) StatementCall() *ast.CallExpr {
	stmt, ok := n.Node().(*ast.ExprStmt)
	if !ok || !n.InList() {
		return nil
	}
	call, _ := ast.Unparen(stmt.X).(*ast.CallExpr)
	return call
}
