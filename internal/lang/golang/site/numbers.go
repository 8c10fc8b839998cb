package site

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// Package woven computes with only a few types, such as int64 and float64. It cannot be generic,
// because the subject's go.mod may name a Go without generics. This file writes the conversions to
// those types and back.

// terms returns the underlying type of t, or all those that a type parameter allows.
func terms(t types.Type) (all []types.Type) {
	switch u := t.Underlying().(type) {
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			all = append(all, terms(embedded)...)
		}
	case *types.Union:
		for term := range u.Terms() {
			all = append(all, terms(term.Type())...)
		}
	default:
		all = append(all, u)
	}
	return all
}

// Only is like Is, but for a type parameter it asks about every type that it allows.
func Only(t types.Type, info types.BasicInfo) bool {
	all := terms(t)
	return len(all) > 0 && !slices.ContainsFunc(all, func(t types.Type) bool { return !Is(t, info) })
}

// Maybe is like Only, but one such type is enough.
func Maybe(t types.Type, info types.BasicInfo) bool {
	return slices.ContainsFunc(terms(t), func(t types.Type) bool { return Is(t, info) })
}

// IsScalar reports whether values of t can be compared with no fear of a panic.
func IsScalar(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Chan:
		return true
	}
	return Only(t, types.IsConstType)
}

// Wide returns the type that values of t are converted to for package woven: int64 for any signed
// integer, uint64 for any unsigned one, and otherwise the underlying float or string type.
func Wide(t types.Type) (wide *types.Basic, ok bool) {
	for _, term := range terms(t) {
		var kind types.BasicKind
		switch {
		case Is(term, types.IsUntyped):
			return nil, false
		case Is(term, types.IsUnsigned):
			kind = types.Uint64
		case Is(term, types.IsInteger):
			kind = types.Int64
		case Is(term, types.IsFloat|types.IsString):
			kind = term.(*types.Basic).Kind()
		}
		if kind == types.Invalid || wide != nil && wide.Kind() != kind {
			return nil, false
		}
		wide = types.Typ[kind]
	}
	return wide, wide != nil
}

// Alias returns package woven's name for a basic type.
func Alias(t *types.Basic) string {
	name := types.Typ[t.Kind()].Name()
	return strings.ToUpper(name[:1]) + name[1:]
}

// A Namer writes the names of types for one mutant's woven form, and collects the imports that they
// need.
type Namer struct {
	// At is where the names must be valid.
	At Node
	// Imports are patches that the names need.
	Imports []weave.Patch
	// Failed is set once a type could not be written.
	Failed bool
}

// Name returns the text that names t. If there is none, it sets Failed.
func (w *Namer) Name(t types.Type) string {
	if alias, ok := t.(*types.Alias); ok && alias.TypeArgs().Len() == 0 && w.At.Visible(alias.Obj()) {
		return alias.Obj().Name()
	}
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if w.At.Predeclared(t.Name()) && t.Info()&types.IsConstType != 0 && t.Info()&types.IsUntyped == 0 {
			return t.Name()
		} else if _, ok := Wide(t); ok || t.Kind() == types.Bool {
			return weave.Runtime + "." + Alias(t)
		}
	case *types.TypeParam:
		return w.declared(t.Obj())
	case *types.Named:
		if t.TypeArgs().Len() == 0 {
			return w.declared(t.Obj())
		}
	}
	w.Failed = true
	return ""
}

func (w *Namer) declared(name *types.TypeName) string {
	if w.At.Visible(name) {
		return name.Name()
	}
	if !name.Exported() || !w.At.Package.mayImport(name.Pkg()) {
		w.Failed = true
		return ""
	}
	// The file may not import the package, or a variable may hide it.
	local, at := fmt.Sprintf("%s_%s_%d", weave.Runtime, weave.ID, len(w.Imports)), w.At.Offset(w.At.Syntax.Name.End())
	w.Imports = append(w.Imports, weave.Patch{Start: at, End: at, Before: fmt.Sprintf("; import %s %q", local, name.Pkg().Path())})
	return local + "." + name.Name()
}

// mayImport reports whether p can safely import other. It cannot if other is vendored, is internal to
// some other package, or is in a module that go.mod might not list.
func (p *Package) mayImport(other *types.Package) bool {
	path := other.Path() + "/"
	if slices.Contains(p.Types.Imports(), other) {
		return !strings.Contains("/"+path, "/vendor/")
	}
	if i := strings.LastIndex("/"+path, "/internal/"); other == p.Types || i == 0 || i > 0 && !strings.HasPrefix(p.ImportPath+"/", path[:i]) {
		return false
	}
	host, _, _ := strings.Cut(path, "/")
	return p.Subject.Owns(other.Path()) || !strings.Contains(host, ".") && host != "vendor"
}

// Convert returns the text around operand that converts it to wide.
func (w *Namer) Convert(operand ast.Expr, wide types.Type) (before, after string) {
	t := w.At.TypeOf(operand)
	switch {
	case types.Identical(t, wide):
		return "", ""
	case w.At.Constant(operand) == nil && w.At.TakesType(operand):
		return w.Name(wide) + "(" + w.Name(t) + "(", "))"
	}
	return w.Name(wide) + "(", ")"
}

// TakesType reports whether expr may take its type from its context, as 1<<n does.
func (f *File) TakesType(expr ast.Expr) bool {
	switch e := ast.Unparen(expr).(type) {
	case *ast.UnaryExpr:
		return f.TakesType(e.X)
	case *ast.BinaryExpr:
		return f.TakesType(e.X) && (e.Op == token.SHL || e.Op == token.SHR || f.TakesType(e.Y))
	}
	return f.Constant(expr) != nil
}

// Patches returns the patches with their imports, or none if a name failed.
func (w *Namer) Patches(patches ...weave.Patch) []weave.Patch {
	if w.Failed || len(patches) == 0 {
		return nil
	}
	return append(patches, w.Imports...)
}
