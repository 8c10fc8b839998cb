package site

import (
	"go/ast"
	"go/types"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/edge"
)

// This file writes constants, zero values and type names that are valid at a given node, even if the
// subject has shadowed a name such as true, nil or error there.

func (n Node) lookup(name string) types.Object {
	pos := n.Node().Pos()
	_, object := n.Package.Info.Scopes[n.Syntax].Innermost(pos).LookupParent(name, pos)
	return object
}

// Predeclared reports whether name has its usual meaning at n.
func (n Node) Predeclared(name string) bool { return n.lookup(name) == types.Universe.Lookup(name) }

// Bool returns the text of a boolean constant: its name, or a comparison if the name is shadowed.
func (n Node) Bool(value bool) string {
	switch name := strconv.FormatBool(value); {
	case n.Predeclared(name):
		return name
	case value:
		return "0 == 0"
	}
	return "0 != 0"
}

// ErrorName returns the text of the type error, spelt out if its name is shadowed.
func (n Node) ErrorName() string {
	if n.Predeclared("error") {
		return "error"
	}
	return "interface{ Error() string }"
}

// ResultType writes the type of the function's i'th result, and reports
// whether that text still names it at n.
func (n Node) ResultType(i int) (text string, ok bool) {
	var written []ast.Expr
	for _, field := range n.Function().Type.Results.List {
		for range max(len(field.Names), 1) {
			written = append(written, field.Type)
		}
	}
	ok = true
	typ := ast.Unparen(written[i])
	for name := range n.Function().At(typ).All((*ast.Ident)(nil)) {
		ident := name.Node().(*ast.Ident)
		object := n.Package.Info.Uses[ident]
		ok = ok && (object == nil || name.Edge() == edge.SelectorExpr_Sel || n.lookup(ident.Name) == object)
	}
	return n.Flat(typ.Pos(), typ.End()), ok
}

// Zero writes the zero value of the function's i'th result, if it can be written at n.
func (n Node) Zero(i int) (text string, ok bool) {
	t := n.Function().Signature.Results().At(i).Type()
	switch {
	case Nillable(t) && n.Predeclared("nil"):
		return "nil", true
	case Is(t, types.IsBoolean):
		return n.Bool(false), true
	case Is(t, types.IsNumeric):
		return "0", true
	case Is(t, types.IsString):
		return `""`, true
	}
	name, ok := n.ResultType(i)
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return name + "{}", ok
	}
	return "[1]" + name + "{}[0]", ok
}

// ReturnZeros writes a terminating statement that returns zero values.
func (n Node) ReturnZeros() string {
	zeros := make([]string, n.Function().Signature.Results().Len())
	for i := range zeros {
		var ok bool
		if zeros[i], ok = n.Zero(i); !ok {
			// A variable shadows the type's name. A recovered panic returns zero values without naming
			// their types.
			return "defer func() { recover() }(); panic(0)"
		}
	}
	return "return " + strings.Join(zeros, ", ")
}

// Fresh returns name, with underscores added until it shadows nothing that n uses.
func (n Node) Fresh(name string) string {
	for text := n.Text(n.Node()); strings.Contains(text, name); {
		name += "_"
	}
	return name
}

// TypeText returns the text that names t at n, or "" if the file's own imports cannot name it.
// Use it in a plain form, which cannot add an import as a [Namer] does.
func (n Node) TypeText(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		if types.Universe.Lookup(t.Name()) != nil && n.Predeclared(t.Name()) {
			return t.Name()
		}
	case *types.Pointer:
		if name := n.TypeText(t.Elem()); name != "" {
			return "*" + name
		}
	case *types.Named:
		switch imported := n.ImportName(PackagePath(t.Obj())); {
		case t.TypeArgs().Len() > 0:
		case n.Visible(t.Obj()):
			return t.Obj().Name()
		case imported != "" && t.Obj().Exported():
			return imported + "." + t.Obj().Name()
		}
	}
	return ""
}
