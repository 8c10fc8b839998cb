package sign

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/rsa"
	_ "crypto/sha256" // these register their hashes
	_ "crypto/sha512"
	"encoding/asn1"
	"math/big"
	"slices"
)

// A scheme is one way to sign with a key. sign needs the private half.
type scheme struct {
	verifies func(message, signature []byte) bool
	sign     func(message []byte) []byte
}

// MAC returns the function that signs by HMAC with a secret.
func MAC(hash crypto.Hash, secret []byte) func(message []byte) []byte {
	return func(message []byte) []byte {
		mac := hmac.New(hash.New, secret)
		mac.Write(message)
		return mac.Sum(nil)
	}
}

// schemes returns all that JWS and the users of DSSE have for the key's type.
func (k *Key) schemes() (all []scheme) {
	// A key that has verified a signature can also make one, so there is no error to report.
	signWith := func(options crypto.SignerOpts, digest []byte) []byte {
		signature, _ := k.private.Sign(rand.Reader, digest, options)
		return signature
	}
	if key, ok := k.public.(ed25519.PublicKey); ok {
		return []scheme{{func(m, s []byte) bool { return ed25519.Verify(key, m, s) }, func(m []byte) []byte { return signWith(crypto.Hash(0), m) }}}
	}
	for _, hash := range []crypto.Hash{crypto.SHA256, crypto.SHA384, crypto.SHA512} {
		digest := func(message []byte) []byte {
			sum := hash.New()
			sum.Write(message)
			return sum.Sum(nil)
		}
		plain := func(m []byte) []byte { return signWith(hash, digest(m)) }
		for _, secret := range k.secrets {
			all = append(all, scheme{func(m, s []byte) bool { return hmac.Equal(MAC(hash, secret)(m), s) }, MAC(hash, secret)})
		}
		switch key := k.public.(type) {
		case *rsa.PublicKey:
			all = append(all, scheme{func(m, s []byte) bool { return rsa.VerifyPKCS1v15(key, hash, digest(m), s) == nil }, plain})
			for _, salt := range []int{rsa.PSSSaltLengthEqualsHash, rsa.PSSSaltLengthAuto} {
				pss := &rsa.PSSOptions{SaltLength: salt, Hash: hash}
				all = append(all, scheme{func(m, s []byte) bool { return rsa.VerifyPSS(key, hash, digest(m), s, pss) == nil }, func(m []byte) []byte { return signWith(pss, digest(m)) }})
			}
		case *ecdsa.PublicKey:
			// DSSE has the two numbers of a signature in ASN.1, and JWS side by side.
			size := (key.Params().BitSize + 7) / 8
			all = append(all, scheme{func(m, s []byte) bool { return ecdsa.VerifyASN1(key, digest(m), s) }, plain}, scheme{
				func(m, s []byte) bool {
					return len(s) == 2*size && ecdsa.Verify(key, digest(m), new(big.Int).SetBytes(s[:size]), new(big.Int).SetBytes(s[size:]))
				},
				func(m []byte) []byte {
					var pair struct{ R, S *big.Int }
					_, _ = asn1.Unmarshal(plain(m), &pair) // it has just been encoded
					return slices.Concat(pair.R.FillBytes(make([]byte, size)), pair.S.FillBytes(make([]byte, size)))
				},
			})
		}
	}
	return all
}
