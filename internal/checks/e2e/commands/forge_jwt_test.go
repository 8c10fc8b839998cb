//go:build vulnerabilities

package commands

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/go-jose/go-jose/v4"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/forge"
)

// These tests download releases of JWT libraries that have published vulnerabilities, and the releases that fixed them.

const secret = "a key for tests, of at least 32 bytes"

// withTokens returns a folder with keys, a token signed by each, a verifier from testdata, and what a script adds.
func withTokens(t *testing.T, verifier, script string) string {
	t.Helper()
	testtree.Long(t)
	t.Parallel()
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	public, _ := x509.MarshalPKIXPublicKey(&key.PublicKey)
	block := func(kind string, der []byte) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
	}
	token := func(algorithm jose.SignatureAlgorithm, key any) string {
		signer, _ := jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, (&jose.SignerOptions{}).WithType("JWT").WithHeader("kid", "one"))
		signed, _ := signer.Sign([]byte(`{"aud":"shop","exp":4102444800}`))
		text, _ := signed.CompactSerialize()
		return text + "\n"
	}
	source, _ := os.ReadFile("testdata/jwt/" + verifier)
	dir := testtree.Write(t, map[string]string{
		verifier: string(source), "secret": secret, "hs.jwt": token(jose.HS256, []byte(secret)), "rs.jwt": token(jose.RS256, key),
		"private.pem": block("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key)), "public.pem": block("PUBLIC KEY", public),
		"pkcs1.pem":   block("RSA PUBLIC KEY", x509.MarshalPKCS1PublicKey(&key.PublicKey)),
		"naysay.toml": "[[forge.optional]]\npointer = '/payload/exp'\nreason = 'RFC 7519'\n[[forge.optional]]\npointer = '/payload/aud'\nreason = 'RFC 7519'\n",
	})
	setUp := exec.Command("sh", "-ec", script)
	setUp.Dir = dir
	if out, err := setUp.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return dir
}

// expectForgeries checks that a run found some forgeries, each given by its first edit, and no other of one edit.
func expectForgeries(t *testing.T, r *forge.Result, want ...string) {
	t.Helper()
	var got []string
	for _, f := range r.Forgeries {
		if len(f.Edits) == 1 {
			got = append(got, f.Edits[0].Pointer+": "+f.Edits[0].What)
		}
	}
	if !slices.Equal(got, want) || r.Passed != (len(want) == 0) {
		t.Errorf("%q: passed is %v, with the forgeries\n%s\nwant\n%s", r.Command, r.Passed, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestForgeFindsTheTwoHolesOfJWTGo(t *testing.T) {
	dir := withTokens(t, "main.go", `build() {
		mkdir $1.src; sed "s#\"github.com/golang-jwt/jwt\"#jwt \"$2\"#" main.go >$1.src/main.go
		printf 'module wrapper\ngo 1.21\nrequire %s %s+incompatible\n' $2 $3 >$1.src/go.mod; go build -C $1.src -mod=mod -o ../$1 .
	}
	build old github.com/dgrijalva/jwt-go v3.2.0; build fixed github.com/golang-jwt/jwt v3.2.2`)
	const audience, expiry = `/payload/aud: "shop" becomes ["forged"]`, `/payload/exp: 4102444800 becomes "946684800"`
	expectForgeries(t, forged(t, dir, "hs.jwt", "--key", "secret", "--", "./old", "{}"), audience, expiry)
	expectForgeries(t, forged(t, dir, "hs.jwt", "--key", "secret", "--", "./fixed", "{}"))
	if err := os.Remove(dir + "/naysay.toml"); err != nil {
		t.Fatal(err)
	}
	r := forged(t, dir, "hs.jwt", "--key", "secret", "--against", "./fixed {}", "--", "./old", "{}")
	expectForgeries(t, r, audience, expiry, "/payload/exp: 4102444800 becomes null")
	for _, w := range r.Warnings {
		if at := w.Edits[0].Pointer; at != "/payload/aud" && at != "/payload/exp" {
			t.Errorf("a disagreement that comes from neither bug: %+v", w)
		}
	}
	for _, f := range forged(t, dir, "hs.jwt", "--", "./old", "{}").Fields {
		if (f.Status == forge.Bound) != (f.Pointer == "/signature") {
			t.Errorf("with no key, %s is %s", f.Pointer, f.Status)
		}
	}
}

func TestForgeFindsTheTwoHolesOfJsonwebtoken(t *testing.T) {
	dir := withTokens(t, "verify.js", "echo {} >package.json; npm install --ignore-scripts --no-audit v4@npm:jsonwebtoken@4.1.0 v8@npm:jsonwebtoken@8.5.1 v9@npm:jsonwebtoken@9.0.2")
	run := func(release, keys string) *forge.Result {
		return forged(t, dir, "rs.jwt", "--key", "private.pem", "--", "node", "verify.js", "./node_modules/"+release, keys, "{}")
	}
	found := func(r *forge.Result, class string) bool {
		return slices.ContainsFunc(r.Forgeries, func(f forge.Finding) bool { return f.Classes[0] == class })
	}
	if r := run("v4", "one"); !found(r, "key-confusion") {
		t.Errorf("4.1.0: %+v", r.Forgeries)
	}
	expectForgeries(t, run("v8", "by-kid"), "/signature: the algorithm becomes none, with no signature, and the kid is unknown")
	expectForgeries(t, run("v9", "by-kid"))
}

func TestForgeFindsTheKeyConfusionOfPyJWT(t *testing.T) {
	dir := withTokens(t, "verify.py", `install() { python3 -m pip install -q --disable-pip-version-check --target $1 $2; }
		install cryptography cryptography==36.0.2; install old PyJWT==1.5.0; install fixed PyJWT==1.5.1`)
	run := func(release string) *forge.Result {
		return forged(t, dir, "rs.jwt", "--key", "private.pem", "--", "python3", "-S", "verify.py", release, "{}")
	}
	expectForgeries(t, run("old"), "/signature: it is signed by HS256, with the public key in PEM (RSA PUBLIC KEY) as the secret")
	expectForgeries(t, run("fixed"))
}
