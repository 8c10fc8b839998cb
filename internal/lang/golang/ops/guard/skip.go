package guard

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var _ = Family.Add(&site.Operator{
	Name: "refusal.skip", Revision: 1, Doc: `Lets in an item that is left out without a word. Skips a continue, a
break or a bare return whose guard singles out something bad, and a bare return
that drops a request. Forces a condition that keeps back a credential or a
header, or that takes a token from a request only in some form.`,
	Nodes: []ast.Node{(*ast.BranchStmt)(nil), returnStmt, ifStmt},
	Find: func(n site.Node) {
		if check, ok := n.Node().(*ast.IfStmt); ok {
			releaseCredential(n, check)
			acceptCredential(n, check)
			return
		}
		check := guardingIf(n)
		if check == nil || !leaves(n) || n.Unimportant() || taken(n.Up()) || guardsPointer(n) {
			return
		}
		if (isSuspect(n) || checksLength(n) && isReturn(n)) && onlyLeaves(n) || isReturn(n) && dropsRequest(n, check) {
			skip(n, n)
		}
	},
})

// leaves reports whether n is a continue, a break or a bare return that passes over some work.
func leaves(n site.Node) bool {
	if branch, ok := n.Node().(*ast.BranchStmt); ok {
		_, more := n.Up().Up().Next()
		return branch.Tok == token.BREAK && inLoop(n) || branch.Tok == token.CONTINUE && more
	}
	return len(n.Node().(*ast.ReturnStmt).Results) == 0 && followed(n) && !n.Terminates()
}

// onlyLeaves reports whether the block of n does nothing else but log.
func onlyLeaves(n site.Node) bool { return len(n.Work(n.Up().Node().(*ast.BlockStmt))) == 1 }

var bindings = catalog.Go("skip.bindings")

// dropsRequest reports whether the bare return n ends a handler that has not answered. Either a helper in the
// guard has done so, or the client gets nothing.
func dropsRequest(n site.Node, check *ast.IfStmt) bool {
	if !inHandler(n) || !onlyLeaves(n) {
		return false
	}
	asksHelper := holds(check.Cond, func(e ast.Expr) bool {
		call, ok := sourceOf(n, check, e).(*ast.CallExpr)
		return ok && usesWriter(n, call) && statusIn(n, call) < 500 && (canRefuse(n, n.Callee(call)) || bindings.Has(nameOf(call)))
	})
	if asksHelper {
		return true
	}
	failed := holds(check.Cond, func(e ast.Expr) bool { return site.IsError(n.TypeOf(e)) })
	preflight := mentions(check.Cond, func(name string) bool { return name == "Method" })
	return !failed && !preflight && holds(n.Function().Body, func(e ast.Expr) bool {
		call, ok := e.(*ast.CallExpr)
		return ok && call.Pos() > check.End() && forwards(n, call)
	})
}

var credentialCalls = catalog.Go("skip.credential_calls")

// releaseCredential forces each operand of check that decides whether a credential is passed on.
func releaseCredential(n site.Node, check *ast.IfStmt) {
	if check.Else != nil || taken(n.At(check.Body)) {
		return
	}
	hands := slices.ContainsFunc(check.Body.List, func(stmt ast.Stmt) bool {
		call := n.At(stmt).StatementCall()
		return call != nil && (credentialCalls.Has(nameOf(call)) ||
			len(call.Args) == 2 && credentialNames.Has(stringOf(n, call.Args[0])))
	})
	copies := inLoop(n) && keepsItem(n, check.Body)
	for _, part := range operands(check.Cond, token.LAND) {
		if (hands || copies) && singlesOut(n, check, part, false) && !isLimitTest(part) || hands && comparesPlaces(n, part) {
			force(n.At(part), true)
		}
	}
}

var credentialWords = catalog.Go("skip.credentials")

// acceptCredential forces each operand of check that narrows where a function such as tokenFrom(r) takes a
// credential from: only after "Bearer ", or from a cookie only on GET.
func acceptCredential(n site.Node, check *ast.IfStmt) {
	fn := n.Function()
	takesRequest := handles(fn.Signature) || slices.ContainsFunc(slices.Collect(fn.Signature.Params().Variables()), isHTTPRequest)
	if !takesRequest || !credentialWords.In(fn.Name) || fn.Signature.Results().Len() == 0 || !isText(fn.Signature.Results().At(0).Type()) {
		return
	}
	yields := false
	for stmt := range n.At(check.Body).All(returnStmt) {
		results := stmt.Node().(*ast.ReturnStmt).Results
		yields = yields || len(results) > 0 && n.Constant(results[0]) == nil
	}
	for _, part := range operands(check.Cond, token.LAND) {
		// The other operands only ask whether there is anything to take.
		test, compares := part.(*ast.BinaryExpr)
		if yields && (isCall(part) || compares && test.Op == token.EQL && !isNothing(n, test.Y) && measured(n, test.X) == nil) {
			force(n.At(part), true)
		}
	}
}

// keepsItem reports whether the block does something with a loop's item, and does more than note that it was seen.
func keepsItem(n site.Node, block *ast.BlockStmt) (keeps bool) {
	for _, stmt := range n.Work(block) {
		switch stmt := stmt.(type) {
		case *ast.BranchStmt, *ast.ReturnStmt:
			return false
		case *ast.AssignStmt:
			keeps = keeps || n.Constant(stmt.Rhs[0]) == nil
		default:
			keeps = true
		}
	}
	return keeps
}

func isLimitTest(expr ast.Expr) bool { return mentions(expr, limitWords.Starts) }

var places = catalog.Go("skip.places")

// comparesPlaces reports whether cond asks where a request goes or comes from, as in u.Host == first.Host.
func comparesPlaces(n site.Node, cond ast.Expr) bool {
	if test, ok := cond.(*ast.BinaryExpr); ok && (n.IsNil(test.Y) || n.Text(test.Y) == `""` || n.Text(test.Y) == "0") {
		return false
	}
	return mentions(cond, places.In)
}
