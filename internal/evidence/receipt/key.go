package receipt

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"strings"

	"golang.org/x/crypto/ssh"

	"github.com/naysay/naysay/internal/usage"
)

// A Key is a private SSH key. Its signatures are the algorithm's plain ones,
// without SSH's framing, so that any DSSE verifier can check them.
type Key struct {
	signer crypto.Signer
	public ssh.PublicKey
	hash   crypto.Hash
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
	key := &Key{signer: signer}
	if ok {
		key.hash, ok = hashFor(signer.Public())
	}
	if !ok {
		return nil, usage.Errorf("--key: %s is not an Ed25519 key, an ECDSA key, or an RSA key of at least %d bits", path, minRSABits).
			WithHint("`ssh-keygen -t ed25519 -f gate_key` makes one")
	}
	key.public, _ = ssh.NewPublicKey(signer.Public()) // cannot fail for a key that ssh has just parsed
	return key, nil
}

// Fingerprint is as ssh-keygen -l prints it.
func (k *Key) Fingerprint() string { return ssh.FingerprintSHA256(k.public) }

const minRSABits = 2048

// hashFor returns the hash to sign with for a key, and whether the key's type and size are acceptable.
func hashFor(public crypto.PublicKey) (hash crypto.Hash, ok bool) {
	switch public := public.(type) {
	case ed25519.PublicKey:
		return 0, true
	case *rsa.PublicKey:
		return crypto.SHA256, public.N.BitLen() >= minRSABits
	case *ecdsa.PublicKey:
		return crypto.SHA256, true // on every curve, as cosign expects
	}
	return 0, false
}

func digest(hash crypto.Hash, message []byte) []byte {
	if hash == 0 {
		return message
	}
	sum := hash.New()
	sum.Write(message)
	return sum.Sum(nil)
}

func (k *Key) sign(message []byte) ([]byte, error) {
	return k.signer.Sign(rand.Reader, digest(k.hash, message), k.hash)
}

// cryptoKey returns the raw key inside an SSH public key. It returns nil for a certificate or a hardware
// key, whose signatures need SSH's framing.
func cryptoKey(key ssh.PublicKey) crypto.PublicKey {
	if k, ok := key.(ssh.CryptoPublicKey); ok && !strings.HasPrefix(key.Type(), "sk-") {
		return k.CryptoPublicKey()
	}
	return nil
}

func verifies(key ssh.PublicKey, message, signature []byte) bool {
	hash, fit := hashFor(cryptoKey(key))
	switch public := cryptoKey(key).(type) {
	case ed25519.PublicKey:
		return ed25519.Verify(public, message, signature)
	case *rsa.PublicKey:
		return fit && rsa.VerifyPKCS1v15(public, hash, digest(hash, message), signature) == nil
	case *ecdsa.PublicKey:
		return ecdsa.VerifyASN1(public, digest(hash, message), signature)
	}
	return false
}

func pemOf(key ssh.PublicKey) string {
	der, _ := x509.MarshalPKIXPublicKey(cryptoKey(key)) // cannot fail for a key that has verified a signature
	return string(pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der}))
}
