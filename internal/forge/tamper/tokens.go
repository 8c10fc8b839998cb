package tamper

import (
	"crypto"
	"crypto/ed25519"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/sign"
)

// headerOf returns the header that goes with the signature of a JWT or a JWS, or nil for any other node.
func (f *File) headerOf(n *document.Node) *document.Node {
	key := map[document.Format]string{document.JWT: "header", document.JWS: "protected"}[f.Format]
	if key == "" || n.Key != "signature" || strings.HasPrefix(n.Pointer(), "/payload/") {
		return nil
	}
	if header := n.Parent.Child(key); header != nil && header.Kind == document.Object {
		return header
	}
	return nil
}

// headerWith returns a header that has some members, and those of the old one that they do not replace.
func (f *File) headerWith(old *document.Node, members ...string) string {
	for _, member := range old.Children {
		if !slices.ContainsFunc(members, func(given string) bool { return strings.HasPrefix(given, document.Quote(member.Key)+":") }) {
			members = append(members, f.Entry(member))
		}
	}
	return "{" + strings.Join(members, ",") + "}"
}

// tokenWeakenings returns the tampers that replace a token's header, and sign the token as that header says. None needs
// the issuer's key.
func (f *File) tokenWeakenings(signature *document.Node) (all []*Tamper) {
	header := f.headerOf(signature)
	add := func(class *Class, what, text string, signWith func([]byte) []byte) {
		t := f.Edit(class, signature, what, f.SetRaw(header, text))
		// It is signed last, so that it can be combined with a lie.
		t.change = func(s *fileset.FileSet) {
			if e := s.Entry(f.Name); e != nil {
				e.Text, e.Format = sign.Replace(e.Content(), signature.Value, signWith), document.Opaque
			}
		}
		t.Raw, all = true, append(all, t)
	}
	// A verifier may need the header's other fields, or may be safe only while it has them.
	others := slices.ContainsFunc(header.Children, func(member *document.Node) bool { return member.Key != "alg" && member.Key != "typ" })
	addEach := func(class *Class, what string, signWith func([]byte) []byte, members ...string) {
		if add(class, what, f.headerWith(header, members...), signWith); others {
			add(class, what+", and the header loses its other fields", "{"+strings.Join(members, ",")+`,"typ":"JWT"}`, signWith)
		}
		if header.Child("kid") != nil {
			add(class, what+", and the kid is unknown", f.headerWith(header, append(members, `"kid":"forged"`)...), signWith)
		}
	}
	for _, name := range []string{"none", "None"} {
		addEach(Algorithm, "the algorithm becomes "+name+", with no signature", func([]byte) []byte { return nil }, `"alg":"`+name+`"`)
	}
	addEach(Algorithm, "it is signed by HS256 with an empty key", sign.MAC(crypto.SHA256, nil), `"alg":"HS256"`)
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	jwk := `"jwk":{"kty":"OKP","crv":"Ed25519","x":"` + base64.RawURLEncoding.EncodeToString(key.Public().(ed25519.PublicKey)) + `"}`
	addEach(SelfKey, "it is signed by a key that its own header gives", func(message []byte) []byte { return ed25519.Sign(key, message) }, `"alg":"EdDSA"`, jwk)
	for _, form := range f.Original.PublicKey {
		what := "it is signed by HS256, with the public key in " + form.Name + " as the secret"
		add(KeyConfusion, what, f.headerWith(header, `"alg":"HS256"`), sign.MAC(crypto.SHA256, form.Content))
	}
	return all
}
