package sign

import (
	"bytes"
	"encoding/base64"
	"strings"

	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"github.com/naysay/naysay/internal/forge/document"
)

// A signature is one that a file has, with the message that it ought to sign.
type signature struct {
	text     string
	message  []byte
	encoding *base64.Encoding
	// start and end are where text is, without quotes.
	start, end int
}

// decode reads base64 of either alphabet, as DSSE demands.
func decode(text string) []byte {
	decoded, _ := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(text)) // what is malformed verifies nothing
	return decoded
}

// signatures returns those of a file. It needs only the outermost syntax, so a payload may be malformed.
func signatures(content []byte) (all []signature) {
	d, err := document.Parse(document.JSON, content)
	if token := bytes.TrimRight(content, " \t\r\n"); err != nil && bytes.Count(token, []byte(".")) == 2 {
		dot := bytes.LastIndexByte(token, '.')
		return []signature{{string(token[dot+1:]), token[:dot], base64.RawURLEncoding, dot + 1, len(token)}}
	} else if err != nil {
		return nil
	}
	text := func(n *document.Node, key string) string {
		if child := n.Child(key); child != nil && child.Kind == document.String {
			return child.Value
		}
		return ""
	}
	for n := range d.Root.All() {
		s := signature{text: n.Value, start: n.Start + 1, end: n.End - 1}
		switch payload := text(d.Root, "payload"); {
		case n.Kind != document.String:
		case n.Key == "sig":
			s.message, s.encoding = dsse.PAE(text(d.Root, "payloadType"), decode(payload)), base64.StdEncoding
			all = append(all, s)
		case n.Key == "signature":
			s.message, s.encoding = []byte(text(n.Parent, "protected")+"."+payload), base64.RawURLEncoding
			all = append(all, s)
		}
	}
	return all
}

// Replace returns a file with a new signature wherever it has an old one.
func Replace(content []byte, old string, sign func(message []byte) []byte) []byte {
	var splices []document.Splice
	for _, s := range signatures(content) {
		if s.text == old {
			splices = append(splices, document.Splice{Start: s.start, End: s.end, Text: s.encoding.EncodeToString(sign(s.message))})
		}
	}
	return document.Apply(content, splices...)
}

// A Signer knows the signatures that a key made in one valid file.
type Signer []made

type made struct {
	signature
	scheme
}

// SignerOf finds the key's signatures in a valid file. The result is empty if there is none.
func (k *Key) SignerOf(content []byte) (found Signer) {
	for _, s := range signatures(content) {
		for _, scheme := range k.schemes() {
			if scheme.verifies(s.message, decode(s.text)) {
				found = append(found, made{s, scheme})
				break
			}
		}
	}
	return found
}

// Redo signs a tampered copy of the file again. A signature that was itself tampered with stays as it is.
func (signer Signer) Redo(content []byte) []byte {
	for _, old := range signer {
		content = Replace(content, old.text, func(message []byte) []byte {
			if bytes.Equal(message, old.message) {
				return decode(old.text)
			}
			return old.sign(message)
		})
	}
	return content
}
