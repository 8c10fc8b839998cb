// This is the small verifier that the test builds around each release of a JWT library.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/golang-jwt/jwt"
)

var key = []byte("a key for tests")

// Usage: wrapper sign|verify FILE. sign keeps the header and the claims as they are.
func main() {
	content, _ := os.ReadFile(os.Args[2])
	token := strings.TrimSpace(string(content))
	if os.Args[1] == "sign" {
		body := token[:max(0, strings.LastIndexByte(token, '.'))]
		signature, _ := jwt.SigningMethodHS256.Sign(body, key)
		fmt.Println(body + "." + signature)
		return
	}
	claims := jwt.MapClaims{}
	_, err := (&jwt.Parser{ValidMethods: []string{"HS256"}}).ParseWithClaims(token, claims, func(*jwt.Token) (interface{}, error) { return key, nil })
	if err != nil || !claims.VerifyAudience("shop", false) {
		fmt.Println("refused:", err)
		os.Exit(1)
	}
}
