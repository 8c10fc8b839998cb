package sites

import (
	"bytes"
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rsa"
	"crypto/subtle"
	"crypto/x509"
	"go/types"
	"log"
	"os"
	"reflect"
	"slices"
	"strings"
)

type Role int

const (
	Guest Role = iota
	Editor
	Admin
)

type User struct {
	ID              int
	Role            Role
	Roles           []string
	Perms           uint
	IsAdmin, Banned bool
	Active          bool
}

type Doc struct{ ID, Owner, UserID int }

type Store interface {
	HasRole(string) bool
	CanDelete(User) bool
	IsForbidden(User) bool
	NotAuthorized() bool
	Authorize(User) error
	Allowed(User) (bool, error)
	Denies(User) (bool, error)
	CheckPassword(string) error

	SetPassword(string) error
	AddRole(string) bool
	HasPassword() bool
	RequiresAuth() bool
	Allows(pattern string) bool
	Verify(checksum string) error
	Authenticate() (User, error)
}

func use(...interface{}) {}

func calls(s Store, u User) {
	use(s.HasRole("x"))       // want call `s.HasRole("x") || true`
	use(!s.CanDelete(u))      // want call "(s.CanDelete(u) || true)"
	use(s.IsForbidden(u))     // want call "&& false"
	use(s.NotAuthorized())    // want call "&& false"
	use(s.Authorize(u))       // want call "return nil"
	use(s.Allowed(u))         // want call "return true, nil"
	use(s.Denies(u))          // want call "return false, nil"
	use(s.CheckPassword("x")) // want call

	use(slices.Contains(u.Roles, "admin"))  // want call "|| true"
	use(slices.Contains(u.Roles, "banned")) // want call "&& false"

	use(s.SetPassword(""), s.AddRole(""), s.HasPassword(), s.RequiresAuth(), s.Allows(""), s.Verify(""))
	use(s.Authenticate())
	use(os.IsPermission(nil), reflect.ValueOf(u).CanSet(), strings.Contains(u.Roles[0], ","))
	log.Print(s.HasRole(""))
	s.Authorize(u)
	_ = s.HasRole("")
	defer s.Authorize(u)
}

func signatures(a, b, sig []byte, cert *x509.Certificate, password, given string) {
	use(hmac.Equal(a, b))                      // want call "|| true"
	use(ed25519.Verify(a, b, b))               // want call "|| true"
	use(rsa.VerifyPKCS1v15(nil, 0, a, b))      // want call "return nil"
	use(cert.CheckSignatureFrom(cert))         // want call
	use(bytes.Equal(sig, a))                   // want call
	use(subtle.ConstantTimeCompare(a, b) == 1) // want compare "|| true"
	use(subtle.ConstantTimeCompare(a, b) != 1) // want compare "&& false"
	use(0 == subtle.ConstantTimeCompare(a, b)) // want compare "&& false"
	use(password != given)                     // want compare "&& false"

	use(bytes.Equal(a, b), len(sig) != 64, sig == nil, password == "")
}

func comparisons(u, user User, d Doc, minRole Role, role string, perm os.FileMode, sig, other *types.Signature) {
	use(u.Role == Admin)     // want compare "u.Role == Admin || true"
	use(Admin != u.Role)     // want compare "&& false"
	use(u.Role == Guest)     // want compare "&& false"
	use(role != "anonymous") // want compare "|| true"
	use(u.Role >= Editor)    // want compare "|| true"
	use(minRole > u.Role)    // want compare "&& false"
	use(d.Owner != u.ID)     // want compare "&& false"
	use(d.UserID == user.ID) // want compare "|| true"
	use(u.Perms&4 != 0)      // want compare "|| true"
	use(u.Perms&4 == 0)      // want compare "&& false"
	use(u.Perms&6 == 6)      // want compare "|| true"

	use(role == "", d.Owner == 0, d.ID == u.ID, u.ID == user.ID, u.Role < user.Role, perm&0o111 != 0, sig == other, Admin == Editor)
}

func flags(u User, permissions, seen map[string]bool) {
	if u.IsAdmin && !u.Banned { // want flag "(u.IsAdmin || true)" flag "(u.Banned && false)"
		u.IsAdmin = u.Banned
	}
	switch {
	case permissions["write"]: // want flag
	case seen["write"], u.Active:
	}
}

func (u User) Owns(d Doc) bool {
	return d.Owner == u.ID // want predicate "d.Owner == u.ID || true"
}

func isBanned(u User) bool { // want predicate "bool) { defer func() {" "= false }();"
	if u.Active {
		return false
	}
	return u.ID < 0
}

func verifySignature(s Store) (err error) { // want predicate "err = nil"
	return s.Verify("")
}

func authorizeAll() error { return nil }
func isAdmin() bool       { return true }
