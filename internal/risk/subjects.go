package risk

import (
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// A subject is something that a check may protect.
type subject struct {
	name   string
	points int
	// sure has the words that show it. Those in likely often mean something else, and count for less.
	sure, likely string
}

var subjects = []subject{
	{"a signature", 40, "signature signatures sig mac hmac verify verified verification unsigned forged tampered integrity", "digest checksum signed alg algorithm algorithms certificate cert curve decrypt nonce"},
	{
		"a permission", 38,
		"401 403 forbidden unauthorized unauthorised unauthenticated authenticated authenticate authorize authorized auth permission permissions perm admin superuser staff role roles " +
			"owner tenant login password credential credentials authorization csrf xsrf denied deny",
		"allow allowed token session secret access private user scope scopes member cookie otp passcode",
	},
	{"an origin", 34, "origin origins referer referrer cors audience issuer trusted subdomain", "host hostname domain redirect proxy scheme protocol"},
	{"an expiry", 34, "expired expires expiry expiration exp nbf revoked replay", "timestamp stale age"},
	{"a path, or against injection", 34, "dotdot traversal symlink escape escapes sanitize sanitise unsafe proto prototype constructor commonpath commonprefix injection sandbox", "path basename clean absolute safe illegal disallowed control"},
	{"a limit", 28, "limit limits exceeds exceeded excessive overflow overflows max maximum 413 429", "too large long many depth size length"},
}

// subjectOf finds the weightiest subject among a mutant's words. The check's own words count fully, and those
// of its function or its file for less.
func subjectOf(m *mutant.Mutant, t texts) (best sign) {
	for _, s := range subjects {
		for _, where := range []struct {
			words
			percent int
		}{{t.check, 100}, {t.function, 60}, {t.file, 30}} {
			points := 0
			if where.hasAny(strings.Fields(s.sure)) {
				points = s.points * where.percent / 100
			} else if where.hasAny(strings.Fields(s.likely)) {
				points = s.points * where.percent / 200
			}
			if points > best.points {
				best = sign{points, map[bool]string{true: "it protects ", false: "it may protect "}[points == s.points] + s.name}
			}
		}
	}
	if !m.IsRefusal() && mutant.Family(m.Operator) != "auth" {
		best.points = best.points * 2 / 3 // such an edit may leave the check itself intact
	}
	return best
}
