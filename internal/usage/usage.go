// Package usage is the error for a mistake in a command line or a config
// file: exit status 2.
package usage

import (
	"fmt"
	"strings"
)

// An Error names a mistake and, where there is one, the next step.
type Error struct {
	Message string
	Hint    string
}

// Errorf returns an Error with a formatted message.
func Errorf(format string, args ...any) *Error {
	return &Error{Message: fmt.Sprintf(format, args...)}
}

// WithHint sets the next step.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Suggest hints at the known word that was probably meant, or else lists them all.
func (e *Error) Suggest(word string, known []string) *Error {
	best, least := "", len(word)/3+2
	for _, candidate := range known {
		if d := distance(strings.ToLower(word), strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return e.WithHint("choose from %s", strings.Join(known, ", "))
	}
	return e.WithHint("did you mean %q?", best)
}

func (e *Error) Error() string { return e.Message }

// distance is the Levenshtein distance.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
