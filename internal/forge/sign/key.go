// Package sign uses a test key to sign a tampered JWT, JWS or DSSE envelope again. It never goes by what a header
// says, since a tamper may have changed that: it signs in whichever way the valid input was signed.
package sign

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/crypto/ssh"

	"github.com/naysay/naysay/internal/files/textfile"
)

// A Key is a secret for HMAC, a pair of keys, or only a public key.
type Key struct {
	// secrets are the readings of a secret's file: with its last line end, and without.
	secrets [][]byte
	private crypto.Signer
	public  crypto.PublicKey
	// certificate is set if the file had one.
	certificate []byte
}

// ParseKey reads a key in PEM, in OpenSSH's formats or as a JWK. Any other content is a secret for HMAC.
func ParseKey(content []byte) (*Key, error) {
	k, text := &Key{}, bytes.TrimSpace(textfile.Decode(content))
	var parsed any
	var err error
	switch line, _, _, _, notSSH := ssh.ParseAuthorizedKey(text); {
	case len(text) == 0:
		err = errors.New("it is empty")
	case bytes.Contains(text, []byte("-----BEGIN ")):
		parsed, err = k.readPEM(text)
	case text[0] == '{' && bytes.Contains(text, []byte(`"kty"`)):
		var jwk jose.JSONWebKey
		if err = jwk.UnmarshalJSON(text); err != nil {
			err = fmt.Errorf("it is not a single JWK: %w", err)
		}
		parsed = jwk.Key
	case notSSH == nil:
		if plain, ok := line.(ssh.CryptoPublicKey); ok {
			parsed = plain.CryptoPublicKey()
		}
	default:
		k.secrets = [][]byte{content, bytes.TrimRight(content, "\r\n")}
	}
	switch key := parsed.(type) {
	case []byte:
		k.secrets = [][]byte{key}
	case *ed25519.PrivateKey:
		k.private, k.public = *key, key.Public()
	case crypto.Signer:
		k.private, k.public = key, key.Public()
	default:
		k.public = key
	}
	return k, err
}

// readPEM returns the private key in some PEM blocks or, if there is none, the public one.
func (k *Key) readPEM(text []byte) (key any, err error) {
	var private any
	for block, rest := pem.Decode(text); block != nil && err == nil; block, rest = pem.Decode(rest) {
		switch block.Type {
		case "EC PARAMETERS":
		case "PUBLIC KEY":
			key, err = x509.ParsePKIXPublicKey(block.Bytes)
		case "RSA PUBLIC KEY":
			key, err = x509.ParsePKCS1PublicKey(block.Bytes)
		case "CERTIFICATE":
			var c *x509.Certificate
			if c, err = x509.ParseCertificate(block.Bytes); err == nil && k.certificate == nil {
				key, k.certificate = c.PublicKey, c.Raw
			}
		default:
			private, err = ssh.ParseRawPrivateKey(pem.EncodeToMemory(block))
			if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked || bytes.Contains([]byte(block.Type), []byte("ENCRYPTED")) {
				err = errors.New("it is encrypted")
			}
		}
	}
	if private != nil {
		key = private
	}
	if key == nil && err == nil {
		err = errors.New("it has no complete PEM block with a key")
	}
	return key, err
}

// CanSign reports whether the key is more than a public one.
func (k *Key) CanSign() bool { return k.private != nil || k.secrets != nil }

// A Form is a public key as some file would hold it.
type Form struct {
	Name    string
	Content []byte
}

// PublicForms returns the usual ways to store the key's public half, each with and without its last newline.
func (k *Key) PublicForms() (forms []Form) {
	add := func(name string, content []byte) {
		forms = append(forms, Form{name, content}, Form{name + " with no last newline", bytes.TrimSuffix(content, []byte("\n"))})
	}
	addPEM := func(kind string, der []byte) {
		add(fmt.Sprintf("PEM (%s)", kind), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	if der, err := x509.MarshalPKIXPublicKey(k.public); err == nil {
		addPEM("PUBLIC KEY", der)
		forms = append(forms, Form{"DER", der})
	}
	if key, ok := k.public.(*rsa.PublicKey); ok {
		addPEM("RSA PUBLIC KEY", x509.MarshalPKCS1PublicKey(key))
	}
	if k.certificate != nil {
		addPEM("CERTIFICATE", k.certificate)
	}
	if key, err := ssh.NewPublicKey(k.public); err == nil {
		add("OpenSSH's format", ssh.MarshalAuthorizedKey(key))
	}
	return slices.Clip(forms)
}
