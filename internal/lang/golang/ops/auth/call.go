package auth

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
	"github.com/naysay/naysay/internal/lang/golang/weave"
)

var _ = Family.Add(&site.Operator{
	Name: "auth.call", Revision: 1, Doc: `Makes one call of a check say yes: a function named like HasRole,
user.Can…, IsBanned, Authorize or VerifySignature, a search of a list of roles or
of a caller's scopes or groups, hmac.Equal, ed25519.Verify, bcrypt and their
kin. The call is still made.`,
	Nodes: []ast.Node{(*ast.CallExpr)(nil)},
	Find: func(n site.Node) {
		v, ok := checkMadeBy(n, n.Node().(*ast.CallExpr))
		switch {
		case !ok || n.Discarded():
		case !v.hasError:
			n.Force(v.yes)
		case !n.Predeclared("nil"):
		case !v.hasBool:
			name := n.ErrorName()
			n.Enclose("func("+name+") "+name+" { return nil }(", ")", weave.Patch{Before: weave.Open("Swallow"), After: ")"})
		case n.Predeclared("bool") && n.Unpack(n.Node().(ast.Expr))[0] == types.Typ[types.Bool]:
			pair, method := "(bool, "+n.ErrorName()+")", "False"
			if v.yes {
				method = "True"
			}
			n.Enclose("func"+pair+" "+pair+" { return "+n.Bool(v.yes)+", nil }(", ")",
				weave.Patch{Before: weave.Runtime + ".Mutant(" + weave.ID + ")." + method + "(", After: ")"})
		}
	},
})

var (
	cryptoPath  = catalog.Go("auth.crypto_packages")
	cryptoCheck = catalog.Go("auth.verifiers")
	searches    = catalog.Go("auth.searches")
)

// checkMadeBy reports whether call is a check of access, and returns the results by which it lets the
// caller in.
func checkMadeBy(n site.Node, call *ast.CallExpr) (verdict, bool) {
	signature, ok := n.TypeOf(call.Fun).Underlying().(*types.Signature)
	if !ok || n.IsConversion(call) {
		return verdict{}, false
	}
	callee, name := n.Callee(call), nameOf(n, call.Fun)
	switch full := site.FullName(callee); {
	case secretComparisons.Has(full):
		return verdict{hasBool: true, yes: true}, true
	case searches.Has(full) || name == "contains" && site.Is(n.TypeOf(call), types.IsBoolean):
		found := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return isRight(n, arg) || isSecret(n, arg) || isMembership(n, arg) })
		banned := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return denies(labelOf(n, arg)) })
		return verdict{hasBool: true, yes: !banned}, found
	case cryptoPath.Has(site.PackagePath(callee)) && cryptoCheck.Has(name):
		name = "VerifySignature"
	}
	return verdictOf(name, signature, ownerOf(n, call.Fun)...)
}

var secretComparisons = catalog.Go("auth.secret_comparisons")
