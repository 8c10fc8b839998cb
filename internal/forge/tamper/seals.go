package tamper

import (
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
	case f.headerOf(n) != nil:
		return f.tokenWeakenings(n)
	case n.Kind == document.String && algorithmName.MatchString(n.Key) && f.Format != document.JWT && f.Format != document.JWS:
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
