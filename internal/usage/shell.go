package usage

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./,:+@-]+$`)

// ShellWord returns text as one word of a command that the user may paste into a shell.
func ShellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
