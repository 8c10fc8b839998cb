// This is the small verifier that the test builds around each release of a JWT library.
package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/golang-jwt/jwt"
)

func main() {
	token, _ := os.ReadFile(os.Args[1])
	key, _ := os.ReadFile("secret")
	claims := jwt.MapClaims{}
	_, err := (&jwt.Parser{ValidMethods: []string{"HS256"}}).ParseWithClaims(strings.TrimSpace(string(token)), claims, func(*jwt.Token) (interface{}, error) { return key, nil })
	if err != nil || !claims.VerifyAudience("shop", false) {
		fmt.Println("refused:", err)
		os.Exit(1)
	}
}
