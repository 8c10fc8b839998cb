package auth

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/catalog"
	"github.com/naysay/naysay/internal/lang/golang/site"
)

var (
	rights   = catalog.Go("auth.rights")
	secrets  = catalog.Go("auth.secrets")
	grants   = catalog.Go("auth.grants")
	bans     = catalog.Go("auth.bans")
	mayGrant = catalog.Go("auth.may_grant")
	mayBan   = catalog.Go("auth.may_ban")
	parties  = catalog.Go("auth.parties")
	signers  = catalog.Go("auth.signers")

	negations = catalog.Go("auth.negations")
	checks    = catalog.Go("auth.checks")
	actions   = catalog.Go("auth.actions")
)

// A verdict describes the results by which a check lets a caller in.
type verdict struct {
	// hasBool says that the first result is a boolean, and yes is the value of it that lets the caller
	// in.
	hasBool, yes bool
	// hasError says that the last result is an error, which is nil to let the caller in.
	hasError bool
}

// verdictOf reports whether a function with this name and signature is a check of access, and returns
// its verdict. context has names near the call, such as the receiver's.
func verdictOf(name string, signature *types.Signature, context ...string) (v verdict, ok bool) {
	results := signature.Results()
	count := 0
	if v.hasBool = results.Len() > 0 && site.Is(results.At(0).Type(), types.IsBoolean); v.hasBool {
		count++
	}
	if v.hasError = results.Len() > count && types.Identical(results.At(count).Type(), site.ErrorType); v.hasError {
		count++
	}
	if count == 0 || count != results.Len() || !v.hasBool && !checks.In(name) {
		return v, false
	}
	for _, party := range append(slices.Collect(signature.Params().Variables()), signature.Recv()) {
		if party == nil {
			continue
		}
		if site.IsError(party.Type()) {
			return v, false // as in os.IsPermission(err)
		}
		context = append(context, party.Name(), site.NameOfType(party.Type()))
	}
	if words := catalog.Words(name); slices.Contains(words, "verify") && slices.ContainsFunc(append(context, name), signs) {
		v.yes = !negations.In(name)
		return v, true
	}
	v.yes, ok = meaning(name, context...)
	return v, ok
}

func signs(name string) bool { return secrets.In(name) || signers.In(name) }

// meaning reports whether a boolean of that name is about access, and which of its values grants
// access. context has the names near it, such as the "user" of user.CanEdit.
func meaning(name string, context ...string) (yes, ok bool) {
	words := catalog.Words(name)
	// In canDeleteUser, the words after "can" name the action asked about. Drop them, or "delete"
	// would make the name look like an action itself.
	if at := slices.IndexFunc(words, modals.Has); at >= 0 {
		context, name = append(context, name), strings.Join(words[:at+1], "_")
	}
	if actions.In(name) {
		return false, false
	}
	personal := slices.ContainsFunc(append(context, name), func(s string) bool { return parties.In(s) || rights.In(s) || grants.In(s) })
	ok = rights.In(name) || grants.In(name) || bans.In(name) ||
		secrets.In(name) && (proofs.In(name) || negations.In(name)) ||
		personal && (mayGrant.In(name) || mayBan.In(name))
	return !denies(name), ok
}

var proofs = catalog.Go("auth.proofs")

// denies reports whether a name means that access is denied, as banned and notAuthorized do.
func denies(name string) bool { return (bans.In(name) || mayBan.In(name)) != negations.In(name) }

// nameOf returns the name of a value, also through a getter, a conversion or a slice.
func nameOf(n site.Node, expr ast.Expr) string {
	switch e := ast.Unparen(expr).(type) {
	case *ast.CallExpr:
		if n.IsConversion(e) {
			return nameOf(n, e.Args[0])
		}
		return nameOf(n, e.Fun)
	case *ast.SliceExpr:
		return nameOf(n, e.X)
	}
	if name := site.LastName(expr); name != nil {
		return name.Name
	}
	return ""
}

// ownerOf returns the names of the value and type that expr is a field or a method of.
func ownerOf(n site.Node, expr ast.Expr) []string {
	switch e := ast.Unparen(expr).(type) {
	case *ast.IndexExpr:
		return append(ownerOf(n, e.X), nameOf(n, e.Index))
	case *ast.SelectorExpr:
		return []string{nameOf(n, e.X), site.NameOfType(n.TypeOf(e.X))}
	}
	return nil
}

// isRight reports whether expr is a role, an owner or a permission, or several.
func isRight(n site.Node, expr ast.Expr) bool {
	kind, name := site.NameOfType(n.TypeOf(expr)), nameOf(n, expr)
	return kind != "FileMode" && !site.IsError(n.TypeOf(expr)) && !properties.In(name) && (rights.In(name) || rights.In(kind))
}

var properties = catalog.Go("auth.properties")

// isSecret reports whether expr is the text or bytes of a signature or a password.
func isSecret(n site.Node, expr ast.Expr) bool {
	t := n.TypeOf(expr).Underlying()
	if list, ok := t.(interface{ Elem() types.Type }); ok {
		t = list.Elem()
	}
	name := nameOf(n, expr)
	return (site.Is(t, types.IsString) || types.Identical(t, types.Typ[types.Byte])) && secrets.In(name) && !properties.In(name)
}

var modals = catalog.Go("auth.modals")
