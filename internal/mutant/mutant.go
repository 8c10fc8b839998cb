// Package mutant holds the data that flows through naysay: mutants, their
// verdicts and a sweep's result, with their JSON. It imports nothing of ours.
package mutant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Mutant is one edit to one file: a byte range and its replacement.
type Mutant struct {
	ID string `json:"id"`
	// File is relative to where naysay runs, with forward slashes.
	File string `json:"file"`
	// Line and Col are the physical position of Start. Col counts bytes from 1.
	Line        int    `json:"line"`
	Col         int    `json:"col"`
	Start       int    `json:"start"`
	End         int    `json:"end"`
	Original    string `json:"original"`
	Replacement string `json:"replacement"`
	Operator    string `json:"operator"`
	// Language is the language that found the site. It is empty for a declared mutant.
	Language string `json:"language,omitempty"`
	// Function is the enclosing declaration, such as "Parser.Parse".
	Function string `json:"function,omitempty"`
	// Guard is the innermost condition under which the site runs.
	Guard     string `json:"guard,omitempty"`
	GuardLine int    `json:"guard_line,omitempty"`
	// GuardEndLine is the line on which the guard's condition ends.
	GuardEndLine int `json:"-"`
	// Context distinguishes sites that have the same text and guard. It is the assignment whose result the
	// site checks or, in SQL, the column that it constrains.
	Context string `json:"-"`
	// CheckLine is the first line of the check or statement that the mutant is part of. Reports group the
	// uncaught mutants that share it as one gap in the tests.
	CheckLine int `json:"check_line,omitempty"`
	// Invariant is what a declared mutant breaks.
	Invariant string `json:"invariant,omitempty"`
	// Risk, from 1 to 100, says how much it would matter if the check were gone. It is 0 in an older result.
	Risk        int      `json:"risk,omitempty"`
	RiskReasons []string `json:"risk_reasons,omitempty"`
	// Retired is set for a site that looks like a refusal but is not mutated, such as panic("unreachable").
	// It is found only because a stored lock or exclusion may name it.
	Retired bool `json:"-"`

	Verdict

	// Lost is set under --diff if the mutant was caught at the merge base and no longer is. It is the test
	// that caught it then.
	Lost *Witness `json:"lost,omitempty"`
	// Known is set under --ratchet if the lock records the mutant as uncaught.
	Known bool `json:"known,omitempty"`
}

// A Verdict is what a sweep learned about a mutant. It is empty in a listing,
// and for the mutants that a stopped sweep did not get to.
type Verdict struct {
	Status  Status   `json:"status,omitempty"`
	Witness *Witness `json:"witness,omitempty"`
	// FiredBy names the tests that fired a survivor, or the first of them if FiredByCount is very large.
	FiredBy      []string `json:"fired_by,omitempty" redact:""`
	FiredByCount int      `json:"fired_by_count,omitempty"`
	// MaskedBy is set for a survivor if a later refusal rejected the same input, so that the test still
	// passed.
	MaskedBy *Ref `json:"masked_by,omitempty"`
	// Reason says why a mutant is excluded or unviable, or qualifies its status.
	Reason string `json:"reason,omitempty" redact:""`
	// Blocked lists the first few things that the sandbox kept the mutant's trials from doing, and that
	// the tests do not try without it.
	Blocked []Blocked `json:"blocked,omitempty"`
}

// A Ref points at another mutant's site.
type Ref struct {
	ID   string `json:"id"`
	File string `json:"file"`
	Line int    `json:"line"`
	Col  int    `json:"col"`
	// SameError is set for a mask that is known to give the same error as the refusal that it masks.
	SameError bool `json:"same_error,omitempty"`
}

// A Witness is the test that went red, with its output.
type Witness struct {
	Detector string `json:"detector"`
	// Suite is the set of tests that ran in one process: for Go, a package.
	Suite string `json:"suite,omitempty"`
	// Test is empty when the suite went red outside any test.
	Test string `json:"test" redact:""`
	// Top is the top-level test, if that is not Test up to its first slash.
	Top string `json:"-" redact:""`
	// Loading is set if Test is not a real test, but the name under which the runner reports a module that
	// failed to load.
	Loading bool    `json:"-"`
	Kind    Failure `json:"kind"`
	Output  string  `json:"output" redact:""`
}

// TopLevel returns the name by which the witness can be run, or skipped.
func (w *Witness) TopLevel() string {
	top, _, _ := strings.Cut(w.Test, "/")
	return cmp.Or(w.Top, top)
}

// A Failure is the way in which a witness went red.
type Failure string

// The ways of going red. Only an assertion shows that a test looked at the refusal.
const (
	Assertion Failure = "assertion"
	Crash     Failure = "crash"
	Hang      Failure = "hang"
	Memory    Failure = "memory"
)

// IsLimit reports whether naysay stopped the run, at its limit on time or memory.
func (f Failure) IsLimit() bool { return f == Hang || f == Memory }

// Place returns file:line:col.
func (m *Mutant) Place() string { return fmt.Sprintf("%s:%d:%d", m.File, m.Line, m.Col) }

// Ref returns a pointer to m's site.
func (m *Mutant) Ref() *Ref { return &Ref{ID: m.ID, File: m.File, Line: m.Line, Col: m.Col} }

// LastLine returns the line on which the edit ends.
func (m *Mutant) LastLine() int { return m.Line + strings.Count(m.Original, "\n") }

// Unjudged reports whether m has no verdict yet.
func (m *Mutant) Unjudged() bool { return m.Status == "" }

// IsRefusal reports whether m removes a refusal.
func (m *Mutant) IsRefusal() bool { return Family(m.Operator) == RefusalFamily }

// Apply returns the file's bytes with the edit made.
func (m *Mutant) Apply(source []byte) []byte {
	return slices.Concat(source[:m.Start], []byte(m.Replacement), source[m.End:])
}

// Compare orders mutants as every listing shows them.
func Compare(a, b *Mutant) int {
	return cmp.Or(
		cmp.Compare(a.File, b.File),
		cmp.Compare(a.Start, b.Start),
		cmp.Compare(b.End, a.End),
		cmp.Compare(a.Operator, b.Operator),
		cmp.Compare(a.Replacement, b.Replacement),
	)
}
