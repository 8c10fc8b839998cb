package site

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/naysay/naysay/internal/lang/catalog"
)

// This file recognises code that nobody would write a test for, such as logging. Mutants of it would
// survive and teach nothing.

// Unimportant reports whether n is not worth mutating: it is a constant, it is in a branch that a
// constant disables, or it only serves logging, metrics or a capacity hint.
func (n Node) Unimportant() bool {
	for own := true; n.Edge() != edge.File_Decls; n = n.Up() {
		switch node := n.Node().(type) {
		case *ast.FuncLit:
			own = false // a closure's body matters even if the closure is passed to a logger
		case *ast.GenDecl:
			if node.Tok != token.VAR {
				return true
			}
		case *ast.CallExpr:
			if own && (n.IsLogging(node) || n.ReservesCapacity(node)) {
				return true
			}
		case ast.Stmt:
			if own && n.updatesMetric(node) {
				return true
			}
		}
		if expr, ok := n.Node().(ast.Expr); ok && n.compileTime(expr) || n.switchedOff() || own && (n.hintsCapacity() || n.guardsOnlyLogging()) {
			return true
		}
	}
	decl, ok := n.Node().(*ast.GenDecl)
	return ok && decl.Tok != token.VAR
}

func (f *File) compileTime(expr ast.Expr) bool {
	return f.Constant(expr) != nil || f.Package.Info.Types[expr].IsType()
}

// switchedOff reports whether n is the body of an if whose condition starts with a false constant.
func (n Node) switchedOff() bool {
	if n.Edge() != edge.IfStmt_Body {
		return false
	}
	cond := ast.Unparen(n.Up().Node().(*ast.IfStmt).Cond)
	for and, ok := cond.(*ast.BinaryExpr); ok && and.Op == token.LAND; and, ok = cond.(*ast.BinaryExpr) {
		cond = and.X
	}
	value := n.Constant(cond)
	return value != nil && !constant.BoolVal(value)
}

// hintsCapacity reports whether n is the capacity argument of a call of make.
func (n Node) hintsCapacity() bool {
	kind, i := n.ParentEdge()
	if kind != edge.CallExpr_Args || !n.CallsBuiltin(n.Up().Node().(*ast.CallExpr), "make") {
		return false
	}
	_, isMap := n.TypeOf(n.Up().Node().(ast.Expr)).Underlying().(*types.Map)
	return i == 2 || i == 1 && isMap
}

// ReservesCapacity reports whether call is like buffer.Grow(n) or slices.Grow(s, n).
func (f *File) ReservesCapacity(call *ast.CallExpr) bool {
	callee := f.Callee(call)
	return callee != nil && callee.Name() == "Grow" && (len(call.Args) == 1 || PackagePath(callee) == "slices")
}

func (n Node) guardsOnlyLogging() bool {
	return n.Edge() == edge.IfStmt_Cond && n.OnlyLogs(n.Up().Node().(ast.Stmt))
}

// OnlyLogs reports whether stmt does nothing but log or update metrics. An empty statement counts.
func (f *File) OnlyLogs(stmt ast.Stmt) bool {
	switch s := stmt.(type) {
	case nil, *ast.EmptyStmt:
		return true
	case *ast.BlockStmt:
		return !slices.ContainsFunc(s.List, func(s ast.Stmt) bool { return !f.OnlyLogs(s) })
	case *ast.IfStmt:
		return f.OnlyLogs(s.Body) && f.OnlyLogs(s.Else)
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		if ok && f.IsLogging(call) {
			return !f.fatal(call)
		}
	}
	return f.updatesMetric(stmt)
}

var metricNames = catalog.Go("logging.metrics")

// updatesMetric reports whether stmt only updates a metric, as in s.metrics.hits++. A call that
// returns an error does not count.
func (f *File) updatesMetric(stmt ast.Stmt) bool {
	var call *ast.CallExpr
	switch s := stmt.(type) {
	case *ast.IncDecStmt:
		return f.inMetric(s.X)
	case *ast.AssignStmt:
		return len(s.Lhs) == 1 && Is(f.TypeOf(s.Lhs[0]), types.IsNumeric) && f.inMetric(s.Lhs[0])
	case *ast.ExprStmt:
		call, _ = ast.Unparen(s.X).(*ast.CallExpr)
	case *ast.DeferStmt:
		call = s.Call
	}
	if call == nil || slices.ContainsFunc(f.Unpack(call), IsError) {
		return false
	}
	if PackagePath(f.Callee(call)) == "sync/atomic" && len(call.Args) > 0 {
		if address, ok := call.Args[0].(*ast.UnaryExpr); ok && address.Op == token.AND && f.inMetric(address.X) {
			return true
		}
	}
	return f.inMetric(call.Fun)
}

// inMetric reports whether expr is reached through a field or a variable named like "metrics".
func (f *File) inMetric(expr ast.Expr) bool {
	switch e := ast.Unparen(expr).(type) {
	case *ast.SelectorExpr:
		expr = e.X
	case *ast.IndexExpr:
		expr = e.X
	case *ast.StarExpr:
		expr = e.X
	case *ast.CallExpr:
		expr = e.Fun
	default:
		return false
	}
	holder, ok := f.ObjectOf(expr).(*types.Var)
	return ok && metricNames.Ends(holder.Name()) || f.inMetric(expr)
}

var (
	logPackage     = catalog.Go("logging.packages")
	metricsPackage = catalog.Go("logging.metrics_packages")
	logins         = catalog.Go("logging.logins")

	loggers       = catalog.Go("logging.loggers")
	logLevels     = catalog.Go("logging.levels")
	fatalLevels   = catalog.Go("logging.fatal_levels")
	logHelpers    = catalog.Go("logging.helpers")
	metricUpdates = catalog.Go("logging.metric_updates")
)

// IsLogging reports whether call logs or updates a metric. In a chain such as log.Info().Msg("…"), one
// such call is enough.
func (f *File) IsLogging(call *ast.CallExpr) bool {
	return f.inChain(call, func(call *ast.CallExpr, callee types.Object) bool {
		name, path := callee.Name(), PackagePath(callee)
		foreign, results := callee.Pkg() != f.Package.Types, f.Unpack(call)
		switch {
		case f.CallsBuiltin(call, "print"), f.CallsBuiltin(call, "println"):
			return true
		case path == "fmt":
			return strings.HasPrefix(name, "Fprint") && PackagePath(f.ObjectOf(call.Args[0])) == "os" && f.ObjectOf(call.Args[0]).Name() == "Stderr"
		case len(results) == 0 && logHelpers.Starts(name) && !logins.Has(name):
			return true
		case foreign && metricsPackage.Has(path):
			return len(results) == 0 && metricUpdates.Starts(name)
		}
		return (logLevels.Starts(name) || fatalLevels.Starts(name)) && (foreign && logPackage.Has(path) || f.onLogger(call)) &&
			(len(results) != 1 || !IsError(results[0]) && !Is(results[0], types.IsConstType))
	})
}

func (f *File) fatal(call *ast.CallExpr) bool {
	return f.inChain(call, func(_ *ast.CallExpr, callee types.Object) bool { return fatalLevels.Starts(callee.Name()) })
}

// onLogger reports whether the receiver of call, or its type, is named like a logger.
func (f *File) onLogger(call *ast.CallExpr) bool {
	method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	return ok && (loggers.Ends(LastName(method.X).String()) || strings.HasSuffix(f.TypeOf(method.X).String(), "Logger"))
}

// inChain reports whether test holds for any call in a chain such as a().b().c().
func (f *File) inChain(call *ast.CallExpr, test func(*ast.CallExpr, types.Object) bool) bool {
	for call != nil {
		if callee := f.Callee(call); callee != nil && test(call, callee) {
			return true
		}
		method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
		if !ok {
			break
		}
		call, _ = ast.Unparen(method.X).(*ast.CallExpr)
	}
	return false
}

var cleanups = catalog.Go("flow.cleanups")

// IsCleanup reports whether call only locks, unlocks or releases something. Dropping it causes a leak,
// a race or a hang, but no wrong answer that a test could check.
func (f *File) IsCleanup(call *ast.CallExpr) bool {
	callee := f.Callee(call)
	if callee == nil {
		return false
	}
	switch name := FullName(callee); {
	case strings.HasPrefix(f.TypeOf(call.Fun).String(), "context.Cancel"), PackagePath(callee) == "runtime",
		name == "(*sync.WaitGroup).Add", name == "(*sync.Pool).Put", PackagePath(callee) == "testing" && callee.Name() == "Helper",
		f.CallsBuiltin(call, "close"):
		return true
	}
	return len(call.Args) == 0 && cleanups.Has(strings.ToLower(callee.Name()))
}
