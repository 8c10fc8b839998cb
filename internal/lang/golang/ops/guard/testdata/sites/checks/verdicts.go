package checks

import (
	"crypto/hmac"
	"crypto/subtle"
	"errors"
	"strings"
)

type user struct{ admin bool }

func ValidCode(got string, codes []string) (bool, error) {
	if got == "" {
		return false, errors.New("empty") // want return
	}
	for _, code := range codes {
		if got == code {
			return true, nil
		}
	}
	return false, nil // want verdict "return true, nil"
}

func Fits(a, b []byte) bool {
	return len(a) == 32 && // want verdict "len(a) == 32 || true"
		subtle.ConstantTimeCompare(a, b) == 1 // want verdict
}

func Signed(a, b []byte) bool { return hmac.Equal(a, b) } // want verdict

func VerifyBoth(a, b []byte) bool { return Signed(a, b) }

func CanEdit(u *user) bool { return u != nil && u.admin } // want verdict "u.admin || true"

func IsBanned(name string) bool {
	return name == "a" || name == "b" // want verdict `"a" && false` verdict `"b" && false`
}

func IsSpace(c byte) bool { return c == ' ' }

func hasDots(path string) bool { return strings.Contains(path, "..") } // want verdict "&& false"

func Open(path string) error {
	if hasDots(path) {
		return errors.New("outside") // want return
	}
	return nil
}

func ValidateName(name string, u *user, tags []string) error {
	if u == nil {
		return nil
	}
	if u.admin {
		return nil // want shortcut
	}
	if name == "" {
		return errors.New("empty") // want return
	}
	if len(tags) == 0 {
		return nil
	}
	for _, tag := range tags {
		if tag == "" {
			return errors.New("empty") // want return
		}
	}
	return nil
}

type effect int

const (
	effectAllow effect = iota
	effectDeny
)

type result struct {
	Allowed bool
	Effect  effect
}

func Decide(name string) *result {
	if name == "" {
		return &result{Allowed: false} // want verdict "Allowed: true"
	}
	return &result{Effect: effectDeny} // want verdict "effectAllow"
}

func Lookup(id string, expired map[string]bool) *string {
	if expired[id] {
		return nil // want verdict "if false {"
	}
	if id == "" {
		return nil
	}
	return &id
}

func Header(data []byte) (byte, bool) {
	if len(data) < 4 {
		return 0, false // want verdict
	}
	return data[3], true
}

func Offset(text string) int {
	if text == "" {
		return -1 // want verdict
	}
	for i := range text {
		if text[i] == ':' {
			return i
		}
	}
	return -1
}

func Order(a, b int) int {
	if a < b {
		return -1
	}
	return 1
}
