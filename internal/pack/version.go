package main

import (
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"
)

// A version is spelled for npm, and for Python as PEP 440 asks.
type version struct{ npm, python string }

var (
	prerelease = regexp.MustCompile(`^(?:(a)lpha|(b)eta|(rc))\.?(0|[1-9][0-9]*)$`)
	word       = regexp.MustCompile(`[a-z0-9]+`)
)

// parseVersion reads a tag, or the version that Go gives a build.
func parseVersion(tag string) (version, error) {
	if tag == "(devel)" {
		tag = "v0.0.0-devel"
	}
	if !semver.IsValid(tag) || semver.Canonical(tag)+semver.Build(tag) != tag {
		return version{}, fmt.Errorf("the version %q is not of the form v1.2.3 or v1.2.3-rc.1", tag)
	}
	// npm drops what follows a plus, and would take v1.2.3+dirty for the release.
	v := version{npm: strings.Replace(tag[1:], "+", "-", 1)}
	numbers, rest, _ := strings.Cut(v.npm, "-")
	switch {
	case rest == "":
		v.python = numbers
	case prerelease.MatchString(rest):
		v.python = numbers + prerelease.ReplaceAllString(rest, "$1$2$3$4")
	default:
		// Only a local version can hold free text. PyPI refuses those, which suits a snapshot.
		v.python = numbers + ".dev0+" + strings.Join(word.FindAllString(strings.ToLower(rest), -1), ".")
	}
	return v, nil
}
