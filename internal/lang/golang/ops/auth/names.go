package auth

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/lang/golang/site"
)

var (
	// rights are what a caller has, and secrets what it proves that with.
	rights = site.NewVocabulary(`role roles perm perms permission permissions privilege privileges admin admins superuser
		owner owners owns ownership acl tenant entitlement entitlements`)
	secrets = site.NewVocabulary("signature sig mac hmac password passwd passphrase secret credential credentials csrf otp totp apikey")
	// grants and bans are about access wherever they stand.
	grants = site.NewVocabulary(`auth authn authz authorize authorized authorizes authorise authorised authorization authenticate
		authenticated authentication privileged entitled trusted`)
	bans = site.NewVocabulary("unauthorized unauthorised unauthenticated unprivileged untrusted banned revoked")
	// These are about access only when a party is involved: a parser allows and forbids too.
	mayGrant = site.NewVocabulary("can may allow allows allowed permit permits permitted granted access member scope enforce owned")
	mayBan   = site.NewVocabulary("cannot deny denies denied forbid forbids forbidden blocked disallowed prohibited suspended guest anonymous")
	parties  = site.NewVocabulary(`user users principal actor account caller session claims identity viewer requester request
		authorizer enforcer policy rbac`)
	signers = site.NewVocabulary("signer signing signed verifier key cert certificate")

	negations = site.NewVocabulary("not no non none invalid bad wrong missing lacks mismatch expired")
	checks    = site.NewVocabulary(`check verify validate require ensure assert must compare enforce can may has is allow
		authorize authorise authenticate`)
	// A name with one of these asks what is to be done, or does it. It decides nothing about a caller.
	chores = site.NewVocabulary(`set add remove delete get parse new load save update create needs need requires required skip
		use uses enable enabled disable disabled should supports supported empty zero err error`)
)

// A verdict is the way in which a check says yes.
type verdict struct {
	// yes is its boolean's value, if it has one.
	answers, yes bool
	// fails says that it has an error, which comes last.
	fails bool
}

// verdictOf reads a function as a check, by its name and its type.
func verdictOf(name string, signature *types.Signature, context ...string) (v verdict, ok bool) {
	results := signature.Results()
	count := 0
	if v.answers = results.Len() > 0 && site.Is(results.At(0).Type(), types.IsBoolean); v.answers {
		count++
	}
	if v.fails = results.Len() > count && types.Identical(results.At(count).Type(), site.ErrorType); v.fails {
		count++
	}
	if count == 0 || count != results.Len() || !v.answers && !checks.In(name) {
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
	if words := site.Words(name); slices.Contains(words, "verify") && slices.ContainsFunc(append(context, name), signs) {
		v.yes = !negations.In(name)
		return v, true
	}
	v.yes, ok = meaning(name, context...)
	return v, ok
}

func signs(name string) bool { return secrets.In(name) || signers.In(name) }

// meaning reports whether a boolean of that name is about access, and which of
// its values grants it. The context is the names of what it is asked about.
func meaning(name string, context ...string) (yes, ok bool) {
	words := site.Words(name)
	// What follows "can" is the deed in question, whatever it is called.
	if at := slices.IndexFunc(words, func(w string) bool { return w == "can" || w == "may" || w == "cannot" }); at >= 0 {
		context, name = append(context, name), strings.Join(words[:at+1], "_")
	}
	if chores.In(name) {
		return false, false
	}
	personal := slices.ContainsFunc(append(context, name), func(s string) bool { return parties.In(s) || rights.In(s) || grants.In(s) })
	ok = rights.In(name) || grants.In(name) || bans.In(name) ||
		secrets.In(name) && (proofs.In(name) || negations.In(name)) ||
		personal && (mayGrant.In(name) || mayBan.In(name))
	return !denies(name), ok
}

// proofs tell a check of a secret from a question about one, such as HasPassword.
var proofs = site.NewVocabulary("check verify verified validate valid compare match matches equal equals correct ok")

// denies reports whether a name stands for the lack of access.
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
	return kind != "FileMode" && !site.IsError(n.TypeOf(expr)) && !measures.In(name) && (rights.In(name) || rights.In(kind))
}

var measures = site.NewVocabulary("len length size count num max min alg algorithm type kind format version")

// isSecret reports whether expr is the text or bytes of a signature or a password.
func isSecret(n site.Node, expr ast.Expr) bool {
	t := n.TypeOf(expr).Underlying()
	if list, ok := t.(interface{ Elem() types.Type }); ok {
		t = list.Elem()
	}
	name := nameOf(n, expr)
	return (site.Is(t, types.IsString) || types.Identical(t, types.Typ[types.Byte])) && secrets.In(name) && !measures.In(name)
}
