package fix

import (
	"fmt"

	"github.com/naysay/naysay/internal/mutant"
)

// A Result records one run of fix. Even an invalid one has the tests that were proved before it stopped.
type Result struct {
	Format  string          `json:"format"`
	Valid   bool            `json:"valid"`
	Invalid *mutant.Invalid `json:"invalid,omitempty"`
	// Before and After are the sweep's scores without the tests and with them. Each is present only if it was measured.
	Before *mutant.Score `json:"before,omitempty"`
	After  *mutant.Score `json:"after,omitempty"`
	// Uncounted is what both leave out.
	Uncounted mutant.Uncounted `json:"not_counted,omitzero"`
	Tests     []Test           `json:"tests"`
	Closed    []*Gap           `json:"closed"`
	Open      []*Gap           `json:"open"`
	// Refused has the attempts that failed the proof, in their order.
	Refused []Refusal `json:"refused"`
	// Patch adds the tests. Written says that the project has them.
	Patch   string          `json:"patch"`
	Written bool            `json:"written"`
	Sandbox *mutant.Sandbox `json:"sandbox,omitempty"`
	Seconds float64         `json:"seconds"`
}

// An Author is who wrote a test.
type Author string

// The authors.
const (
	BySearch Author = "search"
	ByAgent  Author = "agent"
)

// A Test is one that passed the proof.
type Test struct {
	Name   string `json:"name" redact:""`
	File   string `json:"file,omitempty"`
	Author Author `json:"author"`
	// Closes has the ids of the mutants that it catches, and that no test caught before.
	Closes []string `json:"closes"`
}

// A Gap is a mutant that the tests did not catch.
type Gap struct {
	ID       string `json:"id"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	Col      int    `json:"col"`
	Operator string `json:"operator"`
	Function string `json:"function,omitempty"`
	Input    *Input `json:"input,omitempty"`
	// WeakTest is an existing test that fires the refusal, and lacks only the assertion.
	WeakTest *WeakTest `json:"weak_test,omitempty"`
	// Reason and Detail say why a gap stays open.
	Reason Reason `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty" redact:""`

	Mutant *mutant.Mutant `json:"-"`
}

func newGap(m *mutant.Mutant) *Gap {
	return &Gap{ID: m.ID, File: m.File, Line: m.Line, Col: m.Col, Operator: m.Operator, Function: m.Function, Mutant: m}
}

// An Input is a call that goes differently without a check.
type Input struct {
	// Evidence says in a sentence what happens.
	Evidence string `json:"evidence" redact:""`
	// Code makes the call. It uses the helpers and the imports of the test file File.
	Code string `json:"code"`
	File string `json:"file"`
}

// A WeakTest is the call in a test that should have an assertion.
type WeakTest struct {
	Test string `json:"test" redact:""`
	File string `json:"file"`
	Line int    `json:"line"`
	// Assert says what the test should demand of that call.
	Assert string `json:"assert" redact:""`
}

// A Reason is the stable name of why a gap stays open, or why a test was refused.
type Reason string

// Why no test was offered for a gap.
const (
	NotSearched  Reason = "not-searched"
	SearchFailed Reason = "search-failed"
	NoInput      Reason = "no-input"
	NoAssertion  Reason = "no-assertion"
	NoChange     Reason = "no-change"
	AgentFailed  Reason = "agent-failed"
	BudgetSpent  Reason = "budget-spent"
	StillMissed  Reason = "still-missed"
	NeverReached Reason = "stopped"
)

// Why the proof refuses a change.
const (
	NotATest       Reason = "not-a-test"
	Weakened       Reason = "weakened"
	Red            Reason = "red"
	Flaky          Reason = "flaky"
	CatchesNothing Reason = "catches-nothing"
	NotFired       Reason = "not-fired"
)

// A Refusal says why a change failed the proof. It is an error.
type Refusal struct {
	Author Author `json:"author"`
	Reason Reason `json:"reason"`
	Detail string `json:"detail" redact:""`
	// Tests names the new tests that are at fault, if that is known.
	Tests  []string `json:"tests,omitempty" redact:""`
	Output string   `json:"output,omitempty" redact:""`
}

func refuse(reason Reason, format string, args ...any) *Refusal {
	return &Refusal{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return string(r.Reason) + ": " + r.Detail }
