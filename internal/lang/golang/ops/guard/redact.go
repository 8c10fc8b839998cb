package guard

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

// This file finds the sanitisers that keep a secret in, or a claim to a right out.

var (
	redactorNames = catalog.Go("sanitiser.redactors")
	secretFields  = catalog.Go("sanitiser.secret_fields")
)

// redacts reports whether call hides the secrets in a text. Unlike other sanitisers, it matters in a log line.
func redacts(n site.Node, call *ast.CallExpr) bool {
	return redactorNames.Has(nameOf(call)) && !redactorNames.Has(n.Function().Name)
}

// showAddress adds the mutant of u.Redacted() or redact(u), where u is a URL: it yields u.String().
func showAddress(n site.Node, call *ast.CallExpr) {
	address := receiverOf(call)
	if len(call.Args) > 0 {
		address = call.Args[0]
	}
	if address == nil || len(call.Args) > 1 || types.TypeString(n.TypeOf(address), nil) != "*net/url.URL" ||
		n.Assess(address).Risk == site.Effects || !n.Predeclared("string") {
		return
	}
	shown := "(" + n.FlatText(address) + ").String()"
	plain := shown
	if !n.Removable(call) {
		plain = "[2]string{" + n.Text(call) + ", " + shown + "}[1]"
	}
	n.Replace(plain, n.Around(call, "func("+wovenOutput+" string) string { if "+weave.Fire+" { return "+shown+" }; return "+wovenOutput+" }(", ")"))
	ownRow(n)
}

// keepField adds the mutant of a statement that clears a secret or a right, such as user.Password = "".
func keepField(n site.Node, assign *ast.AssignStmt) {
	field, ok := assign.Lhs[0].(*ast.SelectorExpr)
	if !ok || assign.Tok != token.ASSIGN || len(assign.Lhs) != 1 || !n.InList() || !isNothing(n, assign.Rhs[0]) || taken(n) || n.Unimportant() {
		return
	}
	name := field.Sel.Name
	inAddress := name == "User" && types.TypeString(n.TypeOf(field), nil) == "*net/url.Userinfo"
	// Under a condition, a secret is most often cleared because it is no longer needed.
	secret := secretFields.Ends(name) && !site.Is(n.TypeOf(field), types.IsBoolean|types.IsNumeric) && !n.Guarded()
	if inAddress || secret || isStanding(name) && isBool(n, assign.Rhs[0], false) {
		skip(n, n)
		ownRow(n)
	}
}

var secretKeys = catalog.Go("sanitiser.secret_keys")

// stripsSecret reports whether call is a statement like query.Del("token") or delete(fields, "password").
func stripsSecret(n site.Node, call *ast.CallExpr) bool {
	deletes := site.FullName(n.Callee(call)) == "(net/url.Values).Del" || n.CallsBuiltin(call, "delete")
	return deletes && secretKeys.Ends(stringOf(n, call.Args[len(call.Args)-1])) && n.Up().StatementCall() == call && !taken(n.Up())
}
