package mutant

import (
	"slices"
	"strings"
)

// RefusalFamily is the family that a sweep runs by default.
const RefusalFamily = "refusal"

// PassOperator marks a site that only passes on the result of another check. Reports show its mutants
// briefly.
const PassOperator = "refusal.pass"

// DeclaredOperator is the operator name given to mutants that the config declares.
const DeclaredOperator = "declared"

// An Operator is a kind of mutant.
type Operator struct {
	// Name is "family.name".
	Name string `json:"name"`
	// Revision goes up whenever the set of sites that the operator finds changes. A lock pinned with an
	// older revision then does not blame the project for the difference.
	Revision int `json:"revision"`
	// Language and Doc are the operator's help.
	Language string `json:"language,omitempty"`
	Doc      string `json:"doc,omitempty"`
}

// laterOperators came after the first release. A lock, an exclusion or a receipt may know nothing of them.
var laterOperators = []string{
	"refusal.attachment", "refusal.constraint", "refusal.fallthrough", "refusal.sanitiser", "refusal.scope", "refusal.shortcut", "refusal.skip", "refusal.statement", "refusal.verdict",
}

// IsLater reports whether an operator came after the first release.
func IsLater(operator string) bool { return slices.Contains(laterOperators, operator) }

// Family returns the part of an operator's name before the dot.
func Family(operator string) string {
	family, _, _ := strings.Cut(operator, ".")
	return family
}

// An Ignore is a naysay:ignore comment found in a source file.
type Ignore struct {
	File      string
	Line, Col int
	// OwnLine is set when nothing but the comment stands on its line.
	OwnLine bool
	// Text is what follows "naysay:ignore".
	Text string
}
