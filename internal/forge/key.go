package forge

import (
	"os"
	"strings"

	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/seal"
	"github.com/naysay/naysay/internal/forge/sign"
	"github.com/naysay/naysay/internal/usage"
)

// loadKey returns the key of --key, or nil.
func (r *runner) loadKey() (key *sign.Key, err error) {
	if r.KeyFile == "" {
		return nil, nil
	}
	content, err := os.ReadFile(r.abs(r.KeyFile))
	if err == nil {
		key, err = sign.ParseKey(content)
	}
	if err != nil {
		return nil, usage.Errorf("--key %s: %v", r.KeyFile, err).WithHint("name an unencrypted test key: PEM, OpenSSH, a JWK, or the bytes of a secret for HMAC")
	}
	return key, nil
}

// useKey finds the signatures that a key made in the input. The key may be nil.
func (c *inputCase) useKey(key *sign.Key) error {
	if key == nil {
		return nil
	}
	signers := map[string]sign.Signer{}
	for _, e := range c.original.Entries {
		if signer := key.SignerOf(e.Content()); len(signer) > 0 {
			signers[e.Name] = signer
		}
	}
	if len(signers) == 0 {
		return usage.Errorf("%s has no JWT, JWS or DSSE signature by the key in %s", c.input.Path, strings.Join(append([]string{c.KeyFile}, c.input.Notes...), "; ")).
			WithHint("give the key that signed it; a secret for HMAC must be the file's own bytes, not hex or base64. For other kinds of signature, use --reseal")
	}
	if c.original.PublicKey = key.PublicForms(); key.CanSign() {
		c.signers = signers
	} else {
		c.note("%s is only a public key, so it served to try key confusion and signed nothing", c.KeyFile)
	}
	return nil
}

// signs reports whether a tampered copy can be signed again.
func (c *inputCase) signs() bool { return c.Resealer != nil || c.signers != nil }

// signWithKey signs the files of a draft again. A signature changes its file, so the digests of that are redone in turn.
func (c *inputCase) signWithKey(draft *fileset.FileSet) *fileset.FileSet {
	signed := draft.Clone()
	for i := range signed.Entries {
		if e := &signed.Entries[i]; c.signers[e.Name] != nil {
			e.Text, e.Format = c.signers[e.Name].Redo(e.Content()), document.Opaque
		}
	}
	for _, s := range c.original.Seals {
		if c.signers[s.Of] != nil {
			seal.Redo(seal.Find(draft), draft, signed)
			break
		}
	}
	return signed
}
