// Package token issues and checks signed login tokens. Its tests are green, but they would not miss two of its checks.
package token

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
)

// The ways in which a token is refused.
var (
	ErrMalformed = errors.New("malformed token")
	ErrSignature = errors.New("bad signature")
	ErrNoUser    = errors.New("the token names no user")
)

// Issue returns a token for a user.
func Issue(key []byte, user string) string { return user + ":" + sign(key, user) }

// Verify returns the user whose token it is.
func Verify(key []byte, token string) (string, error) {
	user, signature, found := strings.Cut(token, ":")
	if !found {
		return "", ErrMalformed
	}
	if user == "" {
		return "", ErrNoUser
	}
	if !hmac.Equal([]byte(signature), []byte(sign(key, user))) {
		return "", ErrSignature
	}
	return user, nil
}

func sign(key []byte, user string) string {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(user))
	return hex.EncodeToString(mac.Sum(nil))
}
