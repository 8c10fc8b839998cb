package guard

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// This file finds the sanitisers that are written out, and call no function that is named for the job.

// keepInput adds the mutant of a guarded statement that puts a harmless value in the place of a bad one, as in
// `if !slices.Contains(columns, order) { order = "id" }`.
func keepInput(n site.Node) {
	target, value := assigned(n)
	if target == nil || n.Node().(*ast.AssignStmt).Tok != token.ASSIGN || !n.InList() || n.Unimportant() || taken(n) {
		return
	}
	text := site.Is(n.TypeOf(target), types.IsString)
	var replaces bool
	if check := guardingIf(n); check == nil {
		replaces = text && n.Constant(value) != nil && inDefaultOf(n, target)
	} else if cut, ok := value.(*ast.SliceExpr); ok {
		replaces = text && n.Same(cut.X, target) && cut.High == nil && cutsVolume(n, check)
	} else if !refersTo(n, value, target) && !refusesOutright(n.Up()) && !taken(n.Up().Up().At(check.Cond)) {
		replaces = text && (rejectsText(n, check, target) || n.Constant(value) != nil && feedsCredentialHeader(n, target)) ||
			site.Is(n.TypeOf(target), types.IsInteger) && seesRequest(n) && rejectsNumber(n, check, target)
	}
	if replaces {
		skip(n, n)
		describe(n, n.FlatText(target))
	}
}

// refersTo reports whether part occurs in node.
func refersTo(n site.Node, node ast.Node, part ast.Expr) bool {
	return holds(node, func(e ast.Expr) bool { return n.Same(e, part) })
}

// rejectsText reports whether check holds for a text that is not one of those allowed. A test for an empty text only
// picks a default.
func rejectsText(n site.Node, check *ast.IfStmt, text ast.Expr) bool {
	return slices.ContainsFunc(operands(check.Cond, token.LOR), func(reason ast.Expr) bool {
		others := 0
		for _, part := range operands(reason, token.LAND) {
			switch e := part.(type) {
			case *ast.BinaryExpr:
				if e.Op == token.NEQ && n.Same(e.X, text) && stringOf(n, e.Y) != "" {
					others++
				}
			case *ast.UnaryExpr:
				// The test is a call that is given the text, or a look-up by it.
				if source := sourceOf(n, check, ast.Unparen(e.X)); source != nil && refersTo(n, source, text) && seesRequest(n) {
					return true
				}
			}
			if refersTo(n, part, text) && singlesOut(n, check, part, true) && !isLimitTest(part) {
				return true
			}
		}
		return others > 1 && seesRequest(n)
	})
}

// rejectsNumber reports whether check holds for a number that is negative, or above a fixed bound.
func rejectsNumber(n site.Node, check *ast.IfStmt, number ast.Expr) bool {
	return slices.ContainsFunc(operands(check.Cond, token.LOR), func(reason ast.Expr) bool {
		test, ok := reason.(*ast.BinaryExpr)
		return ok && n.Same(test.X, number) &&
			((test.Op == token.GTR || test.Op == token.GEQ) && (intOf(n, test.Y) > 1 || isLimit(test.Y)) || test.Op == token.LSS && n.Constant(test.Y) != nil)
	})
}

// inDefaultOf reports whether the statement n is in the default case of a switch on a request's text.
func inDefaultOf(n site.Node, text ast.Expr) bool {
	clause, ok := n.Up().Node().(*ast.CaseClause)
	if !ok || clause.List != nil {
		return false
	}
	choice, ok := n.Up().Up().Up().Node().(*ast.SwitchStmt)
	return ok && choice.Tag != nil && n.Same(choice.Tag, text) && seesRequest(n)
}

// cutsVolume reports whether check asks for the part of a path that makes it absolute.
func cutsVolume(n site.Node, check *ast.IfStmt) bool {
	return holds(check.Cond, func(e ast.Expr) bool {
		call, ok := sourceOf(n, check, e).(*ast.CallExpr)
		return ok && rootCalls.Has(site.FullName(n.Callee(call)))
	})
}

// feedsCredentialHeader reports whether the variable is sent in a header such as Access-Control-Allow-Origin.
func feedsCredentialHeader(n site.Node, variable ast.Expr) bool {
	return slices.ContainsFunc(n.Reads(variable), func(read site.Node) bool {
		call, ok := read.Up().Node().(*ast.CallExpr)
		return ok && len(call.Args) == 2 && credentialNames.Has(stringOf(n, call.Args[0]))
	})
}

// keepSlashes adds the mutant of "/" + strings.TrimLeft(path, "/"), which keeps a path from starting with two slashes
// and so from naming another host. The mutant trims one slash only, since with none trimmed every path would change.
func keepSlashes(n site.Node, call *ast.CallExpr) {
	name := site.FullName(n.Callee(call))
	sum, ok := n.Up().Node().(*ast.BinaryExpr)
	if name != "strings.Trim" && name != "strings.TrimLeft" || !ok || stringOf(n, sum.X) != "/" || len(call.Args) != 2 ||
		!strings.Contains(stringOf(n, call.Args[1]), "/") || receiverOf(call) == nil || !facesOutside(n.Function()) || !n.Predeclared("string") {
		return
	}
	prefix, text, cutset := n.Text(receiverOf(call))+".", n.Fresh("text"), n.Fresh("cutset")
	rest := text
	if name == "strings.Trim" {
		rest = prefix + "TrimRight(" + text + ", " + cutset + ")"
	}
	once := "func(" + text + ", " + cutset + " string) string { return " + prefix + "TrimPrefix(" + rest + `, "/") }`
	n.At(call.Fun).Replace(once, n.Around(call.Fun, "[2]func(string, string) string{", ", "+once+"}["+weave.Runtime+".Index("+weave.Fire+")]"))
	ownRow(n)
}
