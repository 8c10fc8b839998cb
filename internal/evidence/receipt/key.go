package receipt

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/naysay/naysay/internal/usage"
)

// A Key is a private SSH key. Its signatures are the algorithm's plain ones,
// without SSH's framing, so that other DSSE verifiers can check them.
type Key struct {
	signer crypto.Signer
	public ssh.PublicKey
}

// LoadKey reads a private key. It calls ask if the key needs a passphrase.
func LoadKey(path string, ask func() ([]byte, error)) (*Key, error) {
	content, err := readText(path)
	if err != nil {
		return nil, usage.Errorf("--key: %v", err).WithHint("name a private SSH key; `ssh-keygen -t ed25519 -f gate_key` makes one")
	}
	if _, _, _, _, err := ssh.ParseAuthorizedKey(content); err == nil {
		return nil, usage.Errorf("--key: %s is a public key", path).WithHint("name the private one, without .pub")
	}
	private, err := ssh.ParseRawPrivateKey(content)
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		var passphrase []byte
		if passphrase, err = ask(); err == nil {
			private, err = ssh.ParseRawPrivateKeyWithPassphrase(content, passphrase)
		}
	}
	if err != nil {
		return nil, usage.Errorf("--key: %s: %v", path, err).WithHint("`ssh-keygen -t ed25519 -N '' -f KEY` makes a key that needs no passphrase")
	}
	signer, ok := private.(crypto.Signer)
	if !ok || schemesFor(signer.Public()) == nil {
		return nil, usage.Errorf("--key: %s is not an Ed25519 key, an ECDSA key, or an RSA key of at least %d bits", path, minRSABits).
			WithHint("`ssh-keygen -t ed25519 -f gate_key` makes one")
	}
	public, _ := ssh.NewPublicKey(signer.Public()) // cannot fail for a key that ssh has just parsed
	return &Key{signer, public}, nil
}

// Fingerprint is as ssh-keygen -l prints it.
func (k *Key) Fingerprint() string { return ssh.FingerprintSHA256(k.public) }

const minRSABits = 2048

// schemesFor returns the ways in which a key signs, or nil if its type or size is not acceptable. DSSE leaves the
// scheme open, and verifiers disagree: cosign expects SHA-256 and PKCS #1, while in-toto's expect PSS, and a hash as
// long as the curve. So an envelope has one signature for each.
func schemesFor(public crypto.PublicKey) []crypto.SignerOpts {
	switch public := public.(type) {
	case ed25519.PublicKey:
		return []crypto.SignerOpts{crypto.Hash(0)}
	case *rsa.PublicKey:
		if public.N.BitLen() >= minRSABits {
			return []crypto.SignerOpts{crypto.SHA256, &rsa.PSSOptions{Hash: crypto.SHA256, SaltLength: rsa.PSSSaltLengthEqualsHash}}
		}
	case *ecdsa.PublicKey:
		return map[int][]crypto.SignerOpts{256: {crypto.SHA256}, 384: {crypto.SHA256, crypto.SHA384}, 521: {crypto.SHA256, crypto.SHA512}}[public.Params().BitSize]
	}
	return nil
}

// mostSignatures is how many schemes a key may have.
const mostSignatures = 2

func digest(hash crypto.Hash, message []byte) []byte {
	if hash == 0 {
		return message
	}
	sum := hash.New()
	sum.Write(message)
	return sum.Sum(nil)
}

// cryptoKey returns the raw key inside an SSH public key. It returns nil for a certificate or a hardware
// key, whose signatures need SSH's framing.
func cryptoKey(key ssh.PublicKey) crypto.PublicKey {
	if k, ok := key.(ssh.CryptoPublicKey); ok && !strings.HasPrefix(key.Type(), "sk-") {
		return k.CryptoPublicKey()
	}
	return nil
}

// verifies reports whether a key made all of an envelope's signatures, each in the scheme for its position.
func verifies(key ssh.PublicKey, message []byte, signatures [][]byte) bool {
	schemes := schemesFor(cryptoKey(key))
	if len(signatures) == 0 || len(signatures) > len(schemes) {
		return false
	}
	for i, signature := range signatures {
		if !verifiesIn(schemes[i], cryptoKey(key), message, signature) {
			return false
		}
	}
	return true
}

// verifiesIn checks one signature, in one of the schemes for its key.
func verifiesIn(scheme crypto.SignerOpts, public crypto.PublicKey, message, signature []byte) bool {
	hash := scheme.HashFunc()
	switch public := public.(type) {
	case ed25519.PublicKey:
		return ed25519.Verify(public, message, signature)
	case *ecdsa.PublicKey:
		return ecdsa.VerifyASN1(public, digest(hash, message), signature)
	}
	if pss, isPSS := scheme.(*rsa.PSSOptions); isPSS {
		return rsa.VerifyPSS(public.(*rsa.PublicKey), hash, digest(hash, message), signature, pss) == nil
	}
	return rsa.VerifyPKCS1v15(public.(*rsa.PublicKey), hash, digest(hash, message), signature) == nil
}

func pemOf(key ssh.PublicKey) string {
	der, _ := x509.MarshalPKIXPublicKey(cryptoKey(key)) // cannot fail for a key that has verified a signature
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
}
