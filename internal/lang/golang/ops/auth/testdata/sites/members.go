package sites

import (
	"errors"
	"slices"
)

type Account struct {
	Scopes, Groups []string
	Claims         map[string]bool
}

type Pattern struct{ Groups, Scopes []string }

func memberships(a Account, p Pattern, allowedGroups, blockedGroups []string) {
	use(slices.Contains(a.Scopes, "w"))      // want call "|| true"
	use(slices.Contains(a.Groups, "ops"))    // want call "|| true"
	use(slices.Contains(allowedGroups, "x")) // want call "|| true"
	use(slices.Contains(blockedGroups, "x")) // want call "&& false"
	use(!a.Claims["w"])                      // want flag "|| true"

	use(slices.Contains(p.Groups, "x"), slices.Contains(p.Scopes, "x"))
}

func edit(u User, colour string) error {
	switch u.Role { // want compare "func(Role) Role { return Editor }(u.Role)"
	case Guest:
		return errors.New("sign in")
	case Editor, Admin:
	default:
		return errors.New("no")
	}
	switch colour {
	case "red":
	default:
		return errors.New("no")
	}
	switch u.Role {
	case Admin:
		use("gold")
	default:
		use("grey")
	}
	return nil
}

func writes(role string) bool {
	switch role { // want compare `return "admin"`
	case "admin":
		return true
	}
	return false
}

func parseRole(role string) (Role, error) {
	switch role {
	case "admin":
		return Admin, nil
	}
	return Guest, errors.New("unknown")
}
