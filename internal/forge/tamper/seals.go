package tamper

import (
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
)

var (
	signatureName = regexp.MustCompile(`(?i)^(sigs?|signatures?|signers?|h?mac|proofs?|jws)$|_(sig|signature|h?mac)$`)
	digestName    = regexp.MustCompile(`(?i)sha\d*|md5|hash|digest|checksum|root|integrity`)
	algorithmName = regexp.MustCompile(`(?i)(^|_)(alg|algo|algorithm|scheme)$`)
)

// IsSignature reports whether a node looks like a signature or a MAC.
func IsSignature(n *document.Node) bool {
	return n.Kind == document.String && signatureName.MatchString(n.Name()) && len(n.Value) >= 16
}

// IsSeal reports whether a node is a digest or a signature, or a list of signatures.
func (f *File) IsSeal(n *document.Node) bool {
	if n.Kind != document.String {
		return n.Kind == document.Array && signatureName.MatchString(n.Key)
	}
	return f.IsDigestOfFile(n) || IsSignature(n) || digestName.MatchString(n.Name()) && digest.MatchString(n.Value)
}

// IsDigestOfFile reports whether a node holds one of the input's Seals.
func (f *File) IsDigestOfFile(n *document.Node) bool {
	for _, s := range f.Original.Seals {
		if s.File == f.Name && strings.Contains(n.Value, s.Token) {
			return true
		}
	}
	return false
}

func (f *File) sealWeakenings(n *document.Node) (all []*Tamper) {
	switch {
	case f.Format == document.JWT && n == f.Root.Child("signature"):
		return f.tokenWeakenings(n)
	case n.Kind == document.String && algorithmName.MatchString(n.Key) && f.Format != document.JWT:
		return []*Tamper{f.Set(Algorithm, n, `"none"`)}
	case n.Parent != nil && n.Index > 0 && f.IsSeal(n.Parent):
		// Replace this signature with a copy of the first: once as it is, and once under this signer's id.
		first := n.Parent.Children[0]
		all = append(all, f.Edit(RepeatSigner, n, "it becomes a copy of the first", document.Splice{Start: n.Outer, End: n.End, Text: f.Entry(first)}))
		var renames []document.Splice
		for _, member := range first.Children {
			if theirs := n.Child(member.Key); theirs != nil && theirs.Kind == document.String && strings.HasSuffix(strings.ToLower(member.Key), "id") {
				renames = append(renames, f.Document.Set(member, theirs.Literal()))
			}
		}
		all = append(all, f.Edit(RepeatSigner, n, "it becomes a copy of the first, under its own id", document.Splice{Start: n.Outer, End: n.End, Text: f.Entry(first, renames...)}))
	}
	return all
}

// tokenWeakenings returns the tampers that replace a JWT's header, and sign the token as that header says.
func (f *File) tokenWeakenings(signature *document.Node) (all []*Tamper) {
	encode := base64.RawURLEncoding.EncodeToString
	header, payload := f.Root.Child("header"), f.Root.Child("payload")
	add := func(class *Class, what, text string, sign func([]byte) []byte) {
		signed := encode(sign([]byte(encode([]byte(text)) + "." + encode(f.Text[payload.Start:payload.End]))))
		t := f.Edit(class, signature, what, f.SetRaw(header, text), f.SetRaw(signature, signed))
		t.Raw, all = true, append(all, t)
	}
	for _, name := range []string{"none", "None"} {
		add(Algorithm, "the algorithm becomes "+name+", with no signature", `{"alg":"`+name+`","typ":"JWT"}`, func([]byte) []byte { return nil })
	}
	add(Algorithm, "it is signed by HS256 with an empty key", `{"alg":"HS256","typ":"JWT"}`, func(message []byte) []byte {
		mac := hmac.New(sha256.New, nil)
		mac.Write(message)
		return mac.Sum(nil)
	})
	key := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	add(SelfKey, "it is signed by a key that its own header gives",
		`{"alg":"EdDSA","typ":"JWT","jwk":{"kty":"OKP","crv":"Ed25519","x":"`+encode(key.Public().(ed25519.PublicKey))+`"}}`,
		func(message []byte) []byte { return ed25519.Sign(key, message) })
	return all
}
