package refusal

import (
	"go/ast"
	"go/constant"
	"go/types"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.abort", Revision: 1, Doc: `Skips a panic, an os.Exit with a status other than 0, or a logger's
Fatal or Panic, also through a variable (var osExit = os.Exit) or a func(int)
field named exit.`,
	Nodes: []ast.Node{exprStmt},
	Find: func(n site.Node) {
		if !aborts(n) {
			return
		}
		switch work := workIn(n); {
		case work == nil || n.Terminates():
			skip(n, withDeadEnd(n))
		case exits(n, n.StatementCall()):
			skipUnless(n, work, "%s == 0")
		default:
			skipUnless(n, work, n.Bool(false))
		}
	},
})

var (
	fatalName  = catalog.Go("exit.fatal_logs")
	loggerPath = catalog.Go("exit.logger_packages")
)

// aborts reports whether the statement n panics, or ends the program with a failure.
func aborts(n site.Node) bool {
	call := n.StatementCall()
	if call == nil {
		return false
	}
	if exits(n, call) {
		status := n.Constant(call.Args[0])
		return status == nil || constant.Sign(status) != 0
	}
	return n.CallsBuiltin(call, "panic") || isFatal(resolved(n, n.Callee(call)))
}

func exits(n site.Node, call *ast.CallExpr) bool {
	callee := n.Callee(call)
	return isExit(resolved(n, callee)) || isExitField(callee)
}

func isExit(function types.Object) bool {
	return exitCalls.Has(site.FullName(function))
}

func isFatal(function types.Object) bool {
	return function != nil && fatalName.Has(function.Name()) && loggerPath.Has(site.PackagePath(function))
}

// workIn returns the argument of the aborting call n that does the program's real work, as in
// os.Exit(run()) and log.Fatal(server.ListenAndServe()), or nil. The mutant must still evaluate it.
func workIn(n site.Node) ast.Expr {
	call := n.StatementCall()
	for _, arg := range call.Args {
		_, calls := ast.Unparen(arg).(*ast.CallExpr)
		if exits(n, call) && n.Constant(arg) == nil {
			return arg
		}
		if t := n.TypeOf(arg); calls && !n.CallsBuiltin(call, "panic") && len(n.Unpack(arg)) == 1 && site.IsError(t) {
			if found := originOf(n, arg, 0, t); found != made && found != passed {
				return arg
			}
		}
	}
	return nil
}

// withDeadEnd returns the statement after the abort n if it is a return or another abort, or else n.
// Such a statement is unreachable, and must be skipped with n for the code to carry on.
func withDeadEnd(n site.Node) site.Node {
	next, ok := n.Next()
	if !ok {
		return n
	}
	if _, returns := next.Node().(*ast.ReturnStmt); returns || aborts(next) {
		return next
	}
	return n
}

var exitCalls = catalog.Go("exit.calls")
