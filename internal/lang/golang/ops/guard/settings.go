package guard

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// This file finds the constraints that a library or a browser enforces, once a setting asks for them.

var (
	protectiveFields  = catalog.Go("constraint.protective_fields")
	protectiveHeaders = catalog.Go("constraint.protective_headers")
	protectiveFlags   = catalog.Go("constraint.protective_flags")
	strictOptions     = catalog.Go("constraint.strict_options")
)

// dropSetting adds the mutant of a field such as HttpOnly: true. owner is the name of the field's struct.
func dropSetting(n site.Node, pair *ast.KeyValueExpr, owner string) {
	name := owner + "." + nameOf(pair.Key)
	if protectiveFields.Has(name) && !isNothing(n, pair.Value) && !deletesCookie(n.Up()) && zeroField(n, pair) {
		describe(n, name)
	}
}

// dropAssignedSetting adds the mutant of a statement such as cookie.HttpOnly = true.
func dropAssignedSetting(n site.Node) {
	target, value := assigned(n)
	field, ok := target.(*ast.SelectorExpr)
	if !ok || !n.InList() || isNothing(n, value) || taken(n) {
		return
	}
	if name := site.NameOfType(n.TypeOf(field.X)) + "." + field.Sel.Name; protectiveFields.Has(name) {
		skip(n, n)
		describe(n, name)
		ownRow(n)
	}
}

// dropOpenFlags adds a mutant for each flag such as O_EXCL, by which a call refuses a file that someone has planted.
func dropOpenFlags(n site.Node, call *ast.CallExpr) {
	for _, arg := range call.Args {
		for _, flag := range operands(arg, token.OR) {
			if protectiveFlags.Has(nameOf(flag)) && n.TypeOf(arg) == types.Typ[types.Int] && n.Predeclared("int") {
				n.At(flag).Replace("("+n.Text(flag)+" & 0)", n.Around(flag, "[2]int{", "}["+weave.Runtime+".Index("+weave.Fire+")]"))
				describe(n, nameOf(call))
				ownRow(n)
			}
		}
	}
}

// deletesCookie reports whether the literal n is a cookie that has run out, and so holds nothing to protect.
func deletesCookie(n site.Node) bool {
	return holds(n.Node(), func(e ast.Expr) bool {
		pair, ok := e.(*ast.KeyValueExpr)
		return ok && nameOf(pair.Key) == "MaxAge" && intOf(n, pair.Value) < 0
	})
}

// zeroField adds a mutant that gives a field of a struct literal its zero value, if that can be written.
func zeroField(n site.Node, pair *ast.KeyValueExpr) bool {
	field, ok := n.ObjectOf(pair.Key).(*types.Var)
	if !ok || n.TypeText(field.Type()) == "" {
		return false
	}
	both := "[2]" + n.TypeText(field.Type()) + "{"
	plain := both + n.Text(pair.Value) + "}[1]"
	if isBool(n, pair.Value, true) && n.Removable(pair.Value) {
		plain = n.Bool(false)
	}
	n.At(pair.Value).Replace(plain, n.Around(pair.Value, both, "}["+weave.Runtime+".Index("+weave.Fire+")]"))
	ownRow(n)
	return true
}

// dropProtection adds the mutant of a call that sets a header such as X-Frame-Options, or that makes an option
// such as jwt.WithValidMethods.
func dropProtection(n site.Node, call *ast.CallExpr) {
	if strictOptions.Has(site.FullName(n.Callee(call))) {
		if edit, ok := withoutArgument(n); ok {
			n.Add(edit)
			describe(n, nameOf(call))
			ownRow(n)
		}
	} else if len(call.Args) == 2 && protectiveHeaders.Has(stringOf(n, call.Args[0])) && n.Up().StatementCall() == call && !taken(n.Up()) {
		skip(n.Up(), n.Up())
		describe(n, stringOf(n, call.Args[0]))
		ownRow(n)
	}
}
