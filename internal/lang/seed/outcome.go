package seed

// OutcomesFile is the file in TMPDIR to which probe tests append their outcomes, as lines of JSON. Each first
// appends one with no Ending, so that a probe that ends the process can be told from those that never ran.
const OutcomesFile = "naysay-outcomes"

// An Outcome is how a variant's call went.
type Outcome struct {
	ID     int
	Ending Ending
	// Labels tell this refusal from others. Also has the names of more labels that would match it, such as base classes.
	Labels  []Label
	Also    []string
	Message string
	// Nothing is set if the call returned no value, which may be how it refuses.
	Nothing bool
	Seconds float64

	// The rest is set only for an unchanged seed.

	// Values has the value of each part, counted through all steps.
	Values map[int]Value
	// Parameters names the callee's parameters, if the seed could not. Foreign is set if it is not the project's.
	Parameters []string
	Foreign    bool
	// Again is set if a second call was accepted too.
	Again bool
	// Affirmed is set if it returned true beside its error.
	Affirmed bool
}

// An Ending is the kind of an outcome.
type Ending string

// The endings. Unready means that the set-up failed, so the call was not made.
const (
	Unready  Ending = "unready"
	Accepted Ending = "accepted"
	Refused  Ending = "refused"
	Crashed  Ending = "crashed"
)

// A Label is something by which a test can recognise a refusal.
type Label struct {
	Kind LabelKind
	// Name is declared in Package. Own is set if that is the project's.
	Name, Package string
	Own           bool
	// Unwrapped is set if the error is this very value.
	Unwrapped bool
	// Code is how the test's file can write it, if that is known.
	Code string
}

// Key is equal for two labels if a test cannot tell them apart.
func (l Label) Key() string { return l.Package + "." + l.Name }

// A LabelKind says how a label is asserted.
type LabelKind string

// The kinds. Result is a value that the call returns, such as false.
const (
	ErrorValue LabelKind = "value"
	ErrorType  LabelKind = "type"
	Result     LabelKind = "result"
	Status     LabelKind = "status"
	Panic      LabelKind = "panic"
)
