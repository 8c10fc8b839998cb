package refusal

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// A helper is a function whose only job is to refuse.
type helper struct {
	kind refusing
	// checks is the index of the parameter that decides whether it refuses, or -1 if it always does.
	// That parameter is an error if checksError is set. Otherwise it is a boolean, and wants is the
	// value that passes.
	checks      int
	checksError bool
	wants       bool
}

// refusing is the way in which a statement refuses: it records a reason, answers a request with a
// failure, or ends the program.
type refusing int

const (
	notRefusing refusing = iota
	collecting
	rejecting
	aborting
)

type helperKey struct{ function any }

// findHelpers stores a fact for each helper of the package. If every call of a helper is a site, the
// statements inside it are marked as handled: they would only repeat those sites.
func findHelpers(p *site.Package) {
	helpers := UntilSettled(p, func(fn site.Function) bool {
		h, ok := helperOf(fn)
		if ok {
			p.Subject.Facts.Store(helperKey{Identity(fn.Object)}, h)
		}
		return isNamed(fn.Node, fn.Object) || ok
	})
	for _, fn := range helpers {
		covered := onlyCalled(fn, func(call site.Node) bool {
			_, ok := helperCalledBy(call.Up())
			_, returned := call.Up().Node().(*ast.ReturnStmt)
			_, known := helperReturnedBy(call.Up())
			return ok || known >= 0 || returned && isNamed(call, fn.Object)
		})
		if !covered {
			continue
		}
		for n := range Inside(fn, assignStmt, exprStmt, returnStmt) {
			n.MarkHandled()
		}
	}
}

// IsHelper reports whether fn's only job is to refuse, so that its calls are the sites.
func IsHelper(fn site.Function) bool {
	_, ok := fn.Package.Subject.Facts.Load(helperKey{Identity(fn.Object)})
	return ok
}

// helperCalledBy returns the helper that the statement n calls.
func helperCalledBy(n site.Node) (helper, bool) {
	call := n.StatementCall()
	if call == nil {
		return helper{}, false
	}
	callee := n.Callee(call)
	if known, ok := n.Package.Subject.Facts.Load(helperKey{Identity(callee)}); ok {
		h := known.(helper)
		// In must(f()), with several results, there is no one argument to change.
		return h, h.checks < 0 || h.checks < len(call.Args) && len(n.Unpack(call.Args[0])) == 1 && !isMethodExpr(n, call)
	}
	return helper{kind: collecting, checks: -1}, isNamed(n, callee)
}

// helperReturnedBy returns the helper whose result the statement n returns,
// and its place among the operands, or -1.
func helperReturnedBy(n site.Node) (helper, int) {
	if stmt, ok := n.Node().(*ast.ReturnStmt); ok {
		for i, operand := range stmt.Results {
			if call, ok := ast.Unparen(operand).(*ast.CallExpr); ok {
				if known, ok := n.Package.Subject.Facts.Load(helperKey{Identity(n.Callee(call))}); ok {
					return known.(helper), i
				}
			}
		}
	}
	return helper{}, -1
}

func isMethodExpr(n site.Node, call *ast.CallExpr) bool {
	method, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	selection := n.Package.Info.Selections[method]
	return selection != nil && selection.Kind() == types.MethodExpr
}

// isNamed reports whether the config names a function as a helper.
func isNamed(n site.Node, function types.Object) (named bool) {
	subject := n.Package.Subject
	if len(subject.Helpers) == 0 || function == nil || function.Pkg() == nil {
		return false
	}
	short := function.Name()
	if fn, ok := function.(*types.Func); ok && fn.Signature().Recv() != nil {
		receiver := types.TypeString(fn.Signature().Recv().Type(), func(*types.Package) string { return "" })
		receiver, _, _ = strings.Cut(strings.TrimPrefix(receiver, "*"), "[")
		short = receiver + "." + short
	}
	for _, name := range []string{function.Name(), short, function.Pkg().Name() + "." + short, function.Pkg().Path() + "." + short} {
		if slices.Contains(subject.Helpers, name) {
			subject.Named.Store(name, true)
			named = true
		}
	}
	return named
}

// helperOf reports whether fn is a helper. Its body must be a refusal, perhaps under a test of one
// parameter, with nothing else but statements that build or log the message.
func helperOf(fn site.Function) (helper, bool) {
	h, body := helper{checks: -1}, fn.Body.List
	results := fn.Signature.Results().Len()
	if len(body) == 0 || fn.Name == "main" || fn.Name == "init" || results > 0 && !returnsFixed(fn.At(body[len(body)-1])) {
		return h, false
	}
	if check, ok := body[0].(*ast.IfStmt); ok && results == 0 && check.Init == nil && check.Else == nil {
		if param, wants := checkedParameter(fn, check.Cond); param >= 0 && len(body) == 1 {
			h.checks, h.wants, body = param, wants, check.Body.List
		} else if param >= 0 && isBareReturn(check.Body) {
			h.checks, h.wants, body = param, !wants, body[1:]
		}
	}
	h.checksError = h.checks >= 0 && site.IsError(fn.Signature.Params().At(h.checks).Type())
	if h.checksError && !h.wants {
		return h, false // it refuses when the error is nil, as an assertion of failure does
	}
	for _, stmt := range body {
		n := fn.At(stmt)
		kind := refusingOf(n)
		if kind == notRefusing && !onlyPreparesMessage(n, helperWords.In(fn.Name)) {
			return h, false
		}
		h.kind = max(h.kind, kind)
	}
	return h, h.kind != notRefusing
}

// returnsFixed reports whether the statement n returns a single fixed value, such as false or nil. A
// helper has such a result only so that callers can write "return v.fail(…)".
func returnsFixed(n site.Node) bool {
	stmt, ok := n.Node().(*ast.ReturnStmt)
	if !ok || len(stmt.Results) != 1 {
		return false
	}
	_, at := helperReturnedBy(n)
	value := stmt.Results[0]
	if site.Is(n.TypeOf(value), types.IsBoolean) {
		return at >= 0 || isFalse(n, value)
	}
	// A constant may be an error, as a syscall.Errno is. Then the function is an error factory, not a
	// helper.
	return at >= 0 || n.IsNil(value) || n.Constant(value) != nil && !site.IsError(n.TypeOf(value))
}

func isBareReturn(block *ast.BlockStmt) bool {
	if len(block.List) != 1 {
		return false
	}
	_, returns := block.List[0].(*ast.ReturnStmt)
	return returns
}

// checkedParameter returns the index of the parameter that cond tests, or -1. wants is the value of
// the parameter for which cond is false; for an error, true stands for nil.
func checkedParameter(fn site.Function, cond ast.Expr) (index int, wants bool) {
	var want types.Type = types.Typ[types.Bool]
	switch e := ast.Unparen(cond).(type) {
	case *ast.UnaryExpr:
		cond, wants = e.X, true
	case *ast.BinaryExpr:
		if fn.IsNil(e.Y) {
			cond, wants, want = e.X, e.Op == token.NEQ, site.ErrorType
		}
	}
	for i := range fn.Signature.Params().Len() {
		if param := fn.Signature.Params().At(i); fn.ObjectOf(cond) == param && types.Identical(param.Type(), want) {
			return i, wants
		}
	}
	return -1, false
}

// refusingOf returns the way in which the statement n refuses, if it does so every time it runs.
func refusingOf(n site.Node) refusing {
	if h, ok := helperCalledBy(n); ok && h.checks < 0 {
		return h.kind
	}
	if h, at := helperReturnedBy(n); at >= 0 {
		return h.kind
	}
	if check, ok := n.Node().(*ast.IfStmt); ok && keepsFirst(n, check) {
		return collecting
	}
	switch reasons, spread := collected(n); {
	case aborts(n) && workIn(n) == nil:
		return aborting
	case Rejects(n):
		return rejecting
	case len(reasons) == 0 || spread:
	case !mayBeNil(n, reasons[0]) || helperWords.In(n.Function().Name):
		return collecting
	}
	return notRefusing
}

// keepsFirst reports whether check records only the first error: "if v.err == nil { v.err = err }".
func keepsFirst(n site.Node, check *ast.IfStmt) bool {
	if check.Else != nil || len(check.Body.List) != 1 {
		return false
	}
	store := n.At(check.Body.List[0])
	if refusingOf(store) != collecting {
		return false
	}
	assign, ok := store.Node().(*ast.AssignStmt)
	if !ok {
		return false
	}
	t := tracer{name: n.Text(assign.Lhs[0])}
	isNil, known := t.implies(n, check.Cond, true)
	return isNil && known
}

var (
	helperWords     = catalog.Go("refusal.helpers")
	messagePackages = catalog.Go("error.message_packages")
)

// onlyPreparesMessage reports whether the statement n only builds or logs the message of a refusal.
// trusted says that the function is named like a helper; then n may call any function and assign to
// any variable.
func onlyPreparesMessage(n site.Node, trusted bool) bool {
	for inner := range n.All(returnStmt, assignStmt, exprStmt, (*ast.CallExpr)(nil), (*ast.GoStmt)(nil), sendStmt) {
		switch node := inner.Node().(type) {
		case *ast.ReturnStmt:
			if _, more := n.Next(); more || inner != n {
				return false
			}
		case *ast.CallExpr:
			callee := n.Callee(node)
			if _, builtin := callee.(*types.Builtin); !trusted && !builtin && !n.IsConversion(node) && !messagePackages.Has(site.PackagePath(callee)) {
				return false
			}
		case *ast.AssignStmt:
			_, local := node.Lhs[0].(*ast.Ident)
			if refusingOf(inner) != notRefusing || !trusted && !local && n.Constant(node.Rhs[0]) == nil {
				return false
			}
		case *ast.ExprStmt:
			if _, helps := helperCalledBy(inner); helps || refusingOf(inner) != notRefusing {
				return false // this is a separate refusal, which needs its own site
			}
		default:
			return false
		}
	}
	return true
}
