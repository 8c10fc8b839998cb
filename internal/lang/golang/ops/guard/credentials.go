package guard

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

// This file finds the conditions under which a credential or a header is passed on, or believed.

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
		if (hands || copies) && singlesOut(n, check, part, false) && !isLimitTest(part) || hands && (comparesPlaces(n, part) || isField(n, part)) {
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

// isField reports whether expr is a field of a struct, which as a condition is most often a setting.
func isField(n site.Node, expr ast.Expr) bool {
	field, ok := n.ObjectOf(expr).(*types.Var)
	return ok && field.IsField()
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

var (
	forwardedHeaders = catalog.Go("skip.forwarded_headers")
	proxyWords       = catalog.Go("skip.proxies")
)

// trustProxy forces each operand of check that decides whether a header which any client can forge is read.
func trustProxy(n site.Node, check *ast.IfStmt) {
	reads := holds(check.Body, func(e ast.Expr) bool {
		call, ok := e.(*ast.CallExpr)
		return ok && len(call.Args) == 1 && nameOf(call) != "Del" && forwardedHeaders.Has(stringOf(n, call.Args[0]))
	})
	for _, part := range operands(check.Cond, token.LAND) {
		// A comparison only asks whether another header has been found.
		if _, compares := part.(*ast.BinaryExpr); reads && !compares && mentions(part, proxyWords.In) {
			force(n.At(part), true)
		}
	}
}
