package words

import "io/fs"

func standings(grant func(), flags struct{ administrator, superuser, moderator, staff, owner, privileged, authorized, authenticated, hasPermission bool }) {
	if flags.administrator { // want verdict
		grant()
	}
	if flags.superuser { // want verdict
		grant()
	}
	if flags.moderator { // want verdict
		grant()
	}
	if flags.staff { // want verdict
		grant()
	}
	if flags.owner { // want verdict
		grant()
	}
	if flags.privileged { // want verdict
		grant()
	}
	if flags.authorized { // want verdict
		grant()
	}
	if flags.authenticated { // want verdict
		grant()
	}
	if flags.hasPermission { // want verdict
		grant()
	}
}

func badItems(use func(), items []struct{ suspended, illegal, malicious, prohibited, traversal, throttled bool }) {
	for _, item := range items {
		if item.suspended {
			continue // want skip
		}
		if item.illegal {
			continue // want skip
		}
		if item.malicious {
			continue // want skip
		}
		if item.prohibited {
			continue // want skip
		}
		if item.traversal {
			continue // want skip
		}
		if item.throttled {
			continue // want skip
		}
		use()
	}
}

func bounds(name string, size, length, keyLen, offset, nesting int) string {
	if size < 0 {
		return "" // want verdict
	}
	if length < 0 {
		return "" // want verdict
	}
	if keyLen < 0 {
		return "" // want verdict
	}
	if offset < 0 {
		return "" // want verdict
	}
	if nesting > 64 {
		return "" // want verdict
	}
	if !fs.ValidPath(name) {
		return "" // want verdict
	}
	return name
}

func parseDigit(text string) (int, bool) {
	if text == "" {
		return 0, false // want verdict
	}
	return 1, true
}

func decodeDigit(text string) (int, bool) {
	if text == "" {
		return 0, false // want verdict
	}
	return 1, true
}

func unmarshalDigit(text string) (int, bool) {
	if text == "" {
		return 0, false // want verdict
	}
	return 1, true
}

func codeValidator(code int) bool     { return code == 1 } // want verdict
func codeVerifier(code int) bool      { return code == 1 } // want verdict
func codeAuthorizer(code int) bool    { return code == 1 } // want verdict
func codeAuthenticator(code int) bool { return code == 1 } // want verdict
func codeAuthorizator(code int) bool  { return code == 1 } // want verdict

func secrets(a *struct{ ClientSecret, Credentials string }, scrub, maskToken func(string) string) {
	a.ClientSecret = ""                              // want sanitiser
	a.Credentials = ""                               // want sanitiser
	a.Credentials = scrub(maskToken(a.ClientSecret)) // want sanitiser sanitiser
}
