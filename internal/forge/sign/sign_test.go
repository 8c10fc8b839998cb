package sign

import (
	"bytes"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"
	"github.com/secure-systems-lab/go-securesystemslib/dsse"
	"golang.org/x/crypto/ssh"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pkcs8(key any) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))})
}

var (
	rsaKey     = must(rsa.GenerateKey(rand.Reader, 2048))
	p256, p521 = must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)), must(ecdsa.GenerateKey(elliptic.P521(), rand.Reader))
	edKey      = ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	secret     = bytes.Repeat([]byte("s"), 64)
)

func TestAnotherLibraryAcceptsWhatIsSignedAgain(t *testing.T) {
	encode := base64.RawURLEncoding.EncodeToString
	for algorithm, c := range map[jose.SignatureAlgorithm]struct {
		key  any
		file []byte
	}{
		jose.HS256: {secret, secret},
		jose.HS384: {secret, append(bytes.Clone(secret), "\r\n"...)},
		jose.HS512: {secret, must(jose.JSONWebKey{Key: secret}.MarshalJSON())},
		jose.RS256: {rsaKey, pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(rsaKey)})},
		jose.PS384: {rsaKey, append([]byte("\ufeff"), bytes.ReplaceAll(pkcs8(rsaKey), []byte("\n"), []byte("\r\n"))...)},
		jose.ES256: {p256, must(jose.JSONWebKey{Key: p256}.MarshalJSON())},
		jose.ES512: {p521, append([]byte("-----BEGIN EC PARAMETERS-----\nBgUrgQQAIw==\n-----END EC PARAMETERS-----\n"), pkcs8(p521)...)},
		jose.EdDSA: {edKey, pem.EncodeToMemory(must(ssh.MarshalPrivateKey(edKey, "")))},
	} {
		signed := must(must(jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: c.key}, nil)).Sign([]byte("true")))
		public := c.key
		if pair, ok := c.key.(crypto.Signer); ok {
			public = pair.Public()
		}
		for valid, parse := range map[string]func(string, []jose.SignatureAlgorithm) (*jose.JSONWebSignature, error){
			must(signed.CompactSerialize()) + "\n": jose.ParseSignedCompact, signed.FullSerialize(): jose.ParseSignedJSON,
		} {
			signer := must(ParseKey(c.file)).SignerOf([]byte(valid))
			if same := signer.Redo([]byte(valid)); string(same) != valid {
				t.Errorf("%s: an untouched copy becomes %s", algorithm, same)
			}
			forged := signer.Redo([]byte(strings.Replace(valid, encode([]byte("true")), encode([]byte("false")), 1)))
			if payload, err := must(parse(strings.TrimSpace(string(forged)), []jose.SignatureAlgorithm{algorithm})).Verify(public); string(payload) != "false" {
				t.Errorf("%s: %s: %v", algorithm, forged, err)
			}
		}
	}
}

func TestAnEnvelopeKeepsOtherKeysSignatures(t *testing.T) {
	encode := base64.StdEncoding.EncodeToString
	envelope := func(payload, signed string) string {
		return fmt.Sprintf(`{"payloadType": "t", "payload": %q, "signatures": [{"sig": "b3RoZXI="}, {"sig": %q}]}`,
			encode([]byte(payload)), encode(ed25519.Sign(edKey, dsse.PAE("t", []byte(signed)))))
	}
	signer := must(ParseKey(pkcs8(edKey))).SignerOf([]byte(envelope("old", "old")))
	if got := string(signer.Redo([]byte(envelope("new", "old")))); got != envelope("new", "new") {
		t.Error(got)
	}
	if other := must(ParseKey(pkcs8(p256))).SignerOf([]byte(envelope("old", "old"))); len(other) > 0 {
		t.Error("another key is taken for the signer")
	}
}

func TestEachPublicFormCanBeReadBackAndCannotSign(t *testing.T) {
	forms := must(ParseKey(pkcs8(rsaKey))).PublicForms()
	if len(forms) != 7 {
		t.Fatal(forms)
	}
	for _, form := range forms {
		if key := must(ParseKey(form.Content)); form.Name != "DER" && (key.CanSign() || !rsaKey.PublicKey.Equal(key.public)) {
			t.Errorf("%s is read as %+v", form.Name, key)
		}
	}
}

func TestUnusableKeys(t *testing.T) {
	for content, want := range map[string]string{
		" \n":                        "it is empty",
		`{"keys": [{"kty": "oct"}]}`: "it is not a single JWK",
		string(pkcs8(p256)[:60]):     "no complete PEM block",
		string(pem.EncodeToMemory(must(ssh.MarshalPrivateKeyWithPassphrase(edKey, "", []byte("x"))))): "it is encrypted",
	} {
		if _, err := ParseKey([]byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzKeysAndSignedFiles(f *testing.F) {
	f.Add(pkcs8(p256), []byte("e30.e30.AA"))
	f.Add(secret, []byte(`{"payload": "e30", "signatures": [{"protected": "e30", "signature": ""}, {"sig": "\u0041"}]}`))
	f.Fuzz(func(t *testing.T, file, content []byte) {
		if key, err := ParseKey(file); err == nil {
			key.PublicForms()
			if got := key.SignerOf(content).Redo(content); len(key.SignerOf(got)) != len(key.SignerOf(content)) {
				t.Errorf("signing %q again gives %q", content, got)
			}
		}
		Replace(content, "", MAC(crypto.SHA256, file))
	})
}
