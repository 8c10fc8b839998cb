// Package redact keeps secrets out of what naysay stores or shows. A mutant is
// code without one of its guards, so a test may print what it never would
// otherwise, and that output is bound for pull requests, receipts and the cache.
//
// It takes out the passwords in URLs, private keys in PEM, and the values of
// variables that are named like a secret. The list of secret values is global, so
// callers need not pass it and cannot forget to.
package redact

import (
	"regexp"
	"strings"
)

// Mark stands in for a secret.
const Mark = "[redacted]"

// Text returns a program's output without its secrets.
func Text(text string) string {
	if text == "" {
		return text
	}
	if strings.Contains(text, "@") && (strings.Contains(text, "://") || strings.Contains(text, `:\/\/`)) {
		text = urlPassword.ReplaceAllStringFunc(text, func(url string) string {
			if portAndPath.MatchString(url) {
				return url
			}
			return urlPassword.FindStringSubmatch(url)[1] + Mark + "@"
		})
		text = tokenAsUser.ReplaceAllString(text, "://"+Mark+"@")
	}
	if strings.Contains(text, "@tcp(") || strings.Contains(text, "@unix(") {
		text = dsnPassword.ReplaceAllString(text, "${1}"+Mark+"$2")
	}
	if strings.Contains(text, "://") {
		text = queryPassword.ReplaceAllString(text, "${1}"+Mark)
	}
	if strings.Contains(text, "PRIVATE KEY") {
		text = privateKeys(text)
	}
	all := known.secrets()
	return shortened(replace(text, all, func(secret) bool { return true }), all)
}

// Code is for a text that quotes source, as a model's reply does, and must still match it. It takes
// out only the values of variables, and of those none that could be a name in the source.
func Code(text string) string {
	return replace(text, known.secrets(), func(s secret) bool { return s.certain || !identifier.MatchString(s.text) })
}

var (
	// A password may hold an @ or a slash, but not a slash after an @. JSON may escape the slashes.
	urlPassword = regexp.MustCompile(`(\w*:(?://|\\/\\/)[^\s:/"'<>\[]*:)([^\s"<>@]*[^\s"'<>/]*[^\s"<>/@])@`)
	// portAndPath is what only looks like a password, as in http://host:80/package@1.
	portAndPath = regexp.MustCompile(`^(http|ws|file)s?:[\\/]+[^:]*:\d+\\?[/?#]`)
	tokenAsUser = regexp.MustCompile(`://[\w-]{20,}@`)
	// dsnPassword is for MySQL's user:password@tcp(host).
	dsnPassword   = regexp.MustCompile(`(\w:)[^\s:"]+(@(?:tcp|unix)\()`)
	queryPassword = regexp.MustCompile(`(?i)([?&;](?:password|passwd|pwd)=)[^\s&;"'<>]+`)
	identifier    = regexp.MustCompile(`^[A-Za-z_]{1,19}$`)

	keyBorder = regexp.MustCompile(`-----(BEGIN|END) [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`)
	keyLine   = regexp.MustCompile(`[A-Za-z0-9+/]{20,}=*`)
)

// privateKeys also deals with a key of which the output has only one end.
func privateKeys(text string) string {
	var out strings.Builder
	from, inKey := 0, false
	for _, at := range keyBorder.FindAllStringSubmatchIndex(text, -1) {
		before, ends := text[from:at[0]], text[at[2]:at[3]] == "END"
		switch {
		case inKey && ends:
			before = Mark
		case inKey || ends:
			before = keyLine.ReplaceAllString(before, Mark)
		}
		out.WriteString(before + text[at[0]:at[1]])
		from, inKey = at[1], !ends
	}
	if inKey {
		return out.String() + keyLine.ReplaceAllString(text[from:], Mark)
	}
	return out.String() + text[from:]
}

func replace(text string, all []secret, wanted func(secret) bool) string {
	for _, s := range all {
		if !wanted(s) {
			continue
		}
		if text = strings.ReplaceAll(text, s.text, Mark); s.escaped != nil && strings.Contains(text, s.longestWord) {
			text = s.escaped.ReplaceAllLiteralString(text, Mark)
		}
	}
	return text
}

// leastPiece is the length from which the start or the end of a secret is taken out.
const leastPiece = 5

// shortened takes out what is left of a secret that a test runner has cut short with dots.
func shortened(text string, all []secret) string {
	for _, dots := range []string{"...", "…"} {
		pieces := strings.Split(text, dots)
		for i := 1; i < len(pieces); i++ {
			for _, s := range all {
				for n := min(len(s.text), 200); n >= leastPiece; n-- {
					if rest, ok := strings.CutSuffix(pieces[i-1], s.text[:n]); ok {
						pieces[i-1] = rest + Mark
					}
					if rest, ok := strings.CutPrefix(pieces[i], s.text[len(s.text)-n:]); ok {
						pieces[i] = Mark + rest
					}
				}
			}
		}
		text = strings.Join(pieces, dots)
	}
	return text
}
