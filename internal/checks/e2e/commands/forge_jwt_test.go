//go:build jwt

package commands

import (
	"encoding/base64"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/forge"
)

// Two published vulnerabilities, each tested against a release that has it and one that does not. This
// downloads the modules.
func TestForgeFindsTheHolesOfJWTLibraries(t *testing.T) {
	testtree.Long(t)
	source, err := os.ReadFile("testdata/jwt/main.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		module, version     string
		stringExp, arrayAud bool
	}{
		{"github.com/dgrijalva/jwt-go", "v3.2.0", true, true},
		{"github.com/golang-jwt/jwt", "v3.2.1", true, false},
		{"github.com/golang-jwt/jwt", "v3.2.2", false, false},
	} {
		dir, encode := t.TempDir(), base64.RawURLEncoding.EncodeToString
		for name, content := range map[string]string{
			"main.go":  strings.Replace(string(source), `"github.com/golang-jwt/jwt"`, `jwt "`+c.module+`"`, 1),
			"go.mod":   "module wrapper\ngo 1.21\nrequire " + c.module + " " + c.version + "+incompatible\n",
			"unsigned": encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode([]byte(`{"sub":"a","aud":"shop","exp":4102444800}`)) + ".",
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		build := exec.Command("sh", "-c", "go build -mod=mod -o wrapper . && ./wrapper sign unsigned >token")
		build.Dir = dir
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		r := forged(t, dir, "token", "--reseal", "./wrapper sign {}", "--", "./wrapper", "verify", "{}")
		accepted := func(claim string) bool {
			return slices.ContainsFunc(r.Forgeries, func(f forge.Finding) bool {
				token, _ := os.ReadFile(f.Path)
				claims, _ := base64.RawURLEncoding.DecodeString(strings.Split(string(token), ".")[1])
				return strings.Contains(string(claims), claim)
			})
		}
		if exp, aud := accepted(`"exp":"946684800"`), accepted(`"aud":["forged"]`); exp != c.stringExp || aud != c.arrayAud {
			t.Errorf("%s %s: an expired string: %v; another audience in an array: %v\n%+v", c.module, c.version, exp, aud, r.Forgeries)
		}
	}
}
