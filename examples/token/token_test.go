package token

import (
	"errors"
	"testing"
)

var key = []byte("a key that is used only in tests")

func TestVerify(t *testing.T) {
	user, err := Verify(key, Issue(key, "ada"))
	if user != "ada" || err != nil {
		t.Fatal(user, err)
	}
}

func TestNoUser(t *testing.T) {
	if _, err := Verify(key, Issue(key, "")); !errors.Is(err, ErrNoUser) {
		t.Fatal(err)
	}
}

// This forgery breaks two rules at once, so it proves neither.
func TestForgery(t *testing.T) {
	if _, err := Verify(key, "ada"); err == nil {
		t.Fatal("accepted")
	}
}
