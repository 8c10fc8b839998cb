package refusal

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// An origin says where an error comes from.
type origin int

const (
	// elsewhere: the error is nil, or comes from a refusal that is a site somewhere else in the
	// subject.
	elsewhere origin = iota
	made             // it is made here, and is never nil
	passed           // it is, or wraps, an error that was just checked
	opaque           // it is the result of a call whose body is not in the subject
	offered          // it is made here and given to a function of the subject, which may return it
)

// uncertain reports whether an error of this origin may be nil at run time.
func (o origin) uncertain() bool { return o == opaque || o == offered }

// holdsError reports whether t is an error type that can be nil, or a slice of errors.
func holdsError(t types.Type) bool { return site.Nillable(t) && site.IsError(t) || listsErrors(t) }

func listsErrors(t types.Type) bool {
	list, ok := t.Underlying().(*types.Slice)
	return ok && site.IsError(list.Elem())
}

// originOf returns the origin of the i'th value of expr. at is the statement that uses the value, and
// want is the type that it is assigned to there.
func originOf(at site.Node, expr ast.Expr, i int, want types.Type) origin {
	values := at.Unpack(expr)
	if at.IsNil(expr) {
		return elsewhere
	}
	value := values[min(i, len(values)-1)] // a cgo call has a single, invalid type, however many results it has
	found := bareOrigin(at, ast.Unparen(expr))
	switch {
	case found == passed || holdsChecked(at, expr):
		return passed
	case types.IsInterface(want) && !types.IsInterface(value) && site.IsError(value):
		return made // even a nil pointer is an error once it is in an interface
	}
	return found
}

// bareOrigin returns the origin of expr by its form alone, without originOf's cases of wrapping and of
// conversion to an interface.
func bareOrigin(at site.Node, expr ast.Expr) origin {
	switch e := expr.(type) {
	case *ast.CompositeLit:
		if len(e.Elts) > 0 || !listsErrors(at.TypeOf(e)) {
			return made
		}
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return made
		}
		return opaque // it was received from a channel
	case *ast.TypeAssertExpr:
		return bareOrigin(at, ast.Unparen(e.X))
	case *ast.CallExpr:
		return callOrigin(at, e)
	case *ast.Ident, *ast.SelectorExpr:
		if object := at.ObjectOf(e); isSentinel(at, object) {
			return made
		}
		return trace(at, at.Text(e))
	}
	return elsewhere
}

var signals = catalog.Go("error.signals")

func isSentinel(at site.Node, object types.Object) bool {
	if !site.IsGlobal(object) || !site.IsError(object.Type()) || signals.Has(object.Name()) {
		return false
	}
	_, unset := at.Package.Subject.Facts.Load(unsetKey{object})
	return !unset
}

var constructorName = catalog.Go("error.constructors")

func callOrigin(at site.Node, call *ast.CallExpr) origin {
	callee := at.Callee(call)
	switch {
	case at.IsConversion(call) && site.Nillable(at.TypeOf(call)):
		return originOf(at, call.Args[0], 0, at.TypeOf(call))
	case at.IsConversion(call), at.CallsBuiltin(call, "new"), isFactory(at, callee):
		return made
	case at.CallsBuiltin(call, "append"):
		if len(call.Args) > 1 && !call.Ellipsis.IsValid() && originOf(at, call.Args[1], 0, site.ErrorType) == made {
			return made
		}
		return elsewhere
	case decorates(at, call):
		return made
	}
	fn, static := callee.(*types.Func)
	_, builtin := callee.(*types.Builtin)
	_, literal := ast.Unparen(call.Fun).(*ast.FuncLit)
	switch {
	case builtin, literal:
		return elsewhere
	case !static, fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()):
		return opaque
	case at.Package.Subject.Owns(site.PackagePath(fn)):
		if slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
			return site.IsError(at.TypeOf(arg)) && originOf(at, arg, 0, site.ErrorType) == made
		}) {
			return offered
		}
		return elsewhere
	case site.FullName(fn) == "os.NewSyscallError": // despite its name, it returns nil for a nil error
	case site.IsGlobal(fn) && fn.Signature().Results().Len() == 1 && constructorName.Has(fn.Name()):
		return made
	}
	return opaque
}

// decorates reports whether call is a method that returns an error made here
// with something added, as in NewError("…").WithCode(3).
func decorates(at site.Node, call *ast.CallExpr) bool {
	method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	return ok && types.Identical(at.TypeOf(method.X), at.TypeOf(call)) && bareOrigin(at, ast.Unparen(method.X)) == made
}

// holdsChecked reports whether expr is or wraps an error that was just checked.
func holdsChecked(at site.Node, expr ast.Expr) (holds bool) {
	ast.Inspect(expr, func(node ast.Node) bool {
		switch e := node.(type) {
		case *ast.FuncLit:
			return false
		case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr, *ast.CallExpr:
			value := e.(ast.Expr)
			if object := at.ObjectOf(value); holdsError(at.TypeOf(value)) && !isSentinel(at, object) && at.Package.Info.Types[value].IsValue() {
				holds = holds || trace(at, at.Text(value)) == passed
			}
		}
		return !holds
	})
	return holds
}

// A returned describes the error that a return statement returns.
type returned struct {
	origin origin
	// index is its place among the function's results.
	index int
	// expr yields it. It is nil in a bare return.
	expr ast.Expr
}

var accessors = catalog.Go("error.accessors")

// returnedBy describes the error that the return statement n returns. Its origin is elsewhere if n
// refuses nothing.
func returnedBy(n site.Node) returned {
	fn, operands := n.Function(), n.Node().(*ast.ReturnStmt).Results
	results := fn.Signature.Results()
	for i := results.Len() - 1; i >= 0 && !accessors.Has(fn.Name); i-- {
		r, want := returned{index: i}, results.At(i).Type()
		switch {
		case !holdsError(want), len(operands) == 0 && results.At(i).Name() == "_":
		case len(operands) == 0:
			r.origin = trace(n, results.At(i).Name())
		case len(operands) == results.Len():
			r.expr, r.origin = operands[i], originOf(n, operands[i], 0, want)
		default:
			r.expr, r.origin = operands[0], originOf(n, operands[0], i, want)
		}
		if r.origin != elsewhere {
			return r
		}
	}
	return returned{}
}

// MakesError reports whether n is a statement that returns an error made here.
func MakesError(n site.Node) bool {
	_, returns := n.Node().(*ast.ReturnStmt)
	return returns && returnedBy(n).origin == made
}

// IsNewError reports whether expr, which the statement n uses, is an error made here.
func IsNewError(n site.Node, expr ast.Expr) bool {
	return site.IsError(n.TypeOf(expr)) && originOf(n, expr, 0, site.ErrorType) == made
}
