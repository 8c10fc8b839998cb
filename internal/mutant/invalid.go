package mutant

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// A Reason is the stable name of a way in which a measurement can be invalid.
type Reason string

// Every reason is documented in docs/exit-codes.md.
const (
	BuildFailed       Reason = "build-failed"
	BaselineRed       Reason = "baseline-red"
	BaselineFlaky     Reason = "baseline-flaky"
	BaselineBlocked   Reason = "baseline-blocked"
	NoSandbox         Reason = "no-sandbox"
	NoTests           Reason = "no-tests"
	NoMutants         Reason = "no-mutants"
	CodeNotLoaded     Reason = "code-not-loaded"
	ControlFailed     Reason = "control-failed"
	ExclusionMismatch Reason = "exclusion-mismatch"
	DeclaredMismatch  Reason = "declared-mismatch"
	PopulationShrank  Reason = "population-shrank"
	SourceChanged     Reason = "source-changed"
	ShardsIncomplete  Reason = "shards-incomplete"
	ShardsDiffer      Reason = "shards-differ"
	BudgetSpent       Reason = "budget-spent"
	Interrupted       Reason = "interrupted"
	NoEvidence        Reason = "no-evidence"
	LedgerEdited      Reason = "ledger-edited"
	ProviderFailed    Reason = "provider-failed"
	Declined          Reason = "declined"
	ToolFailed        Reason = "tool-failed"
)

// Invalid says why a run has no score. It is an error, and exit status 3.
type Invalid struct {
	Reason Reason `json:"reason"`
	Detail string `json:"detail" redact:""`
	// Hint is the next step.
	Hint string `json:"hint,omitempty" redact:""`
	// Output is what the failing build or test printed.
	Output string `json:"output,omitempty" redact:""`
	// Mutant is the id of the declared mutant that caused the error, if the error appeared only when it
	// was built.
	Mutant string `json:"-"`
}

// Invalidf returns an Invalid with a formatted detail, and its reason's usual next step.
func Invalidf(reason Reason, format string, args ...any) *Invalid {
	return &Invalid{Reason: reason, Detail: fmt.Sprintf(format, args...), Hint: reason.nextStep()}
}

// WithHint sets a better next step. An empty one changes nothing.
func (e *Invalid) WithHint(format string, args ...any) *Invalid {
	e.Hint = cmp.Or(fmt.Sprintf(format, args...), e.Hint)
	return e
}

// WithOutput attaches what the failing build or test printed.
func (e *Invalid) WithOutput(output string) *Invalid {
	e.Output = output
	return e
}

// About records the mutant that caused the error.
func (e *Invalid) About(m *Mutant) *Invalid {
	e.Mutant = m.ID
	return e
}

func (e *Invalid) Error() string { return string(e.Reason) + ": " + e.Detail }

// HasReason reports whether err is an Invalid with one of some reasons.
func HasReason(err error, reasons ...Reason) bool {
	invalid, ok := errors.AsType[*Invalid](err)
	return ok && slices.Contains(reasons, invalid.Reason)
}

// AsInvalid returns the Invalid in err. It turns any other error into one with the reason ToolFailed, and
// returns nil for nil.
func AsInvalid(err error) *Invalid {
	if invalid, ok := errors.AsType[*Invalid](err); ok || err == nil {
		return invalid
	}
	return Invalidf(ToolFailed, "%v", err)
}
