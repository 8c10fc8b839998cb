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

// This file knows the code that nobody would write a test for.

// Inert reports whether mutants of n are not worth having: it is constant or
// switched off by a constant, or it only serves logging, metrics or a capacity hint.
func (n Node) Inert() bool {
	for own := true; n.Edge() != edge.File_Decls; n = n.Up() {
		switch node := n.Node().(type) {
		case *ast.FuncLit:
			own = false // the code in it runs for reasons of its own
		case *ast.GenDecl:
			if node.Tok != token.VAR {
				return true
			}
		case *ast.CallExpr:
			if own && (n.Reports(node) || n.Grows(node)) {
				return true
			}
		case ast.Stmt:
			if own && n.tallies(node) {
				return true
			}
		}
		if expr, ok := n.Node().(ast.Expr); ok && n.compileTime(expr) || n.switchedOff() || own && (n.hintsCapacity() || n.guardsReport()) {
			return true
		}
	}
	decl, ok := n.Node().(*ast.GenDecl)
	return ok && decl.Tok != token.VAR
}

func (f *File) compileTime(expr ast.Expr) bool {
	return f.Constant(expr) != nil || f.Package.Info.Types[expr].IsType()
}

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

func (n Node) hintsCapacity() bool {
	kind, i := n.ParentEdge()
	if kind != edge.CallExpr_Args || !n.CallsBuiltin(n.Up().Node().(*ast.CallExpr), "make") {
		return false
	}
	_, isMap := n.TypeOf(n.Up().Node().(ast.Expr)).Underlying().(*types.Map)
	return i == 2 || i == 1 && isMap
}

// Grows reports whether call reserves capacity.
func (f *File) Grows(call *ast.CallExpr) bool {
	callee := f.Callee(call)
	return callee != nil && callee.Name() == "Grow" && (len(call.Args) == 1 || PackagePath(callee) == "slices")
}

func (n Node) guardsReport() bool {
	return n.Edge() == edge.IfStmt_Cond && n.OnlyReports(n.Up().Node().(ast.Stmt))
}

// OnlyReports reports whether all that stmt does is to log or to count, if anything.
func (f *File) OnlyReports(stmt ast.Stmt) bool {
	switch s := stmt.(type) {
	case nil, *ast.EmptyStmt:
		return true
	case *ast.BlockStmt:
		return !slices.ContainsFunc(s.List, func(s ast.Stmt) bool { return !f.OnlyReports(s) })
	case *ast.IfStmt:
		return f.OnlyReports(s.Body) && f.OnlyReports(s.Else)
	case *ast.ExprStmt:
		call, ok := ast.Unparen(s.X).(*ast.CallExpr)
		if ok && f.Reports(call) {
			return !f.fatal(call)
		}
	}
	return f.tallies(stmt)
}

var tallyNames = catalog.Go("logging.metrics")

// tallies reports whether stmt only updates a metric that is kept under a name
// such as metrics. A result that is used, or an error, makes it more than that.
func (f *File) tallies(stmt ast.Stmt) bool {
	var call *ast.CallExpr
	switch s := stmt.(type) {
	case *ast.IncDecStmt:
		return f.inTally(s.X)
	case *ast.AssignStmt:
		return len(s.Lhs) == 1 && Is(f.TypeOf(s.Lhs[0]), types.IsNumeric) && f.inTally(s.Lhs[0])
	case *ast.ExprStmt:
		call, _ = ast.Unparen(s.X).(*ast.CallExpr)
	case *ast.DeferStmt:
		call = s.Call
	}
	if call == nil || slices.ContainsFunc(f.Unpack(call), IsError) {
		return false
	}
	if PackagePath(f.Callee(call)) == "sync/atomic" && len(call.Args) > 0 {
		if address, ok := call.Args[0].(*ast.UnaryExpr); ok && address.Op == token.AND && f.inTally(address.X) {
			return true
		}
	}
	return f.inTally(call.Fun)
}

// inTally reports whether expr is reached through a field or a variable with one of tallyNames.
func (f *File) inTally(expr ast.Expr) bool {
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
	return ok && tallyNames.Ends(holder.Name()) || f.inTally(expr)
}

var (
	logPackage     = catalog.Go("logging.packages")
	metricsPackage = catalog.Go("logging.metrics_packages")
	signsIn        = catalog.Go("logging.logins")

	loggers     = catalog.Go("logging.loggers")
	logLevels   = catalog.Go("logging.levels")
	fatalLevels = catalog.Go("logging.fatal_levels")
	logHelpers  = catalog.Go("logging.helpers")
	measures    = catalog.Go("logging.metric_updates")
)

// Reports reports whether call, or one that it is chained to, logs or updates a metric.
func (f *File) Reports(call *ast.CallExpr) bool {
	return f.inChain(call, func(call *ast.CallExpr, callee types.Object) bool {
		name, path := callee.Name(), PackagePath(callee)
		foreign, results := callee.Pkg() != f.Package.Types, f.Unpack(call)
		switch {
		case f.CallsBuiltin(call, "print"), f.CallsBuiltin(call, "println"):
			return true
		case path == "fmt":
			return strings.HasPrefix(name, "Fprint") && PackagePath(f.ObjectOf(call.Args[0])) == "os" && f.ObjectOf(call.Args[0]).Name() == "Stderr"
		case len(results) == 0 && logHelpers.Starts(name) && !signsIn.Has(name):
			return true
		case foreign && metricsPackage.Has(path):
			return len(results) == 0 && measures.Starts(name)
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

// inChain asks about each call of a().b().c().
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

var chores = catalog.Go("flow.cleanups")

// Housekeeping reports whether call locks, or releases something. Without it
// there is a leak, a race or a hang, and no wrong answer for a test to check.
func (f *File) Housekeeping(call *ast.CallExpr) bool {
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
	return len(call.Args) == 0 && chores.Has(strings.ToLower(callee.Name()))
}
