package mutant

import "strings"

// RefusalFamily is the family that a sweep runs by default.
const RefusalFamily = "refusal"

// PassOperator only hands on what another check found, so reports keep it short.
const PassOperator = "refusal.pass"

// DeclaredOperator stands as the operator of a mutant that the config declares.
const DeclaredOperator = "declared"

// An Operator is a kind of mutant.
type Operator struct {
	// Name is "family.name".
	Name string `json:"name"`
	// Revision goes up whenever the operator starts to find other sites, so
	// that a pin made with an older one is not held against the project.
	Revision int `json:"revision"`
	// Language and Doc are the operator's help.
	Language string `json:"language,omitempty"`
	Doc      string `json:"doc,omitempty"`
}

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
