package clocks

import (
	"fmt"
	"time"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/trial"
)

// An Offset is how far ahead the clock is set.
type Offset struct {
	Name string `json:"name"`
	Days int    `json:"days"`
}

// Offsets are those that every suite is run at. The days are rounded up, so that leap years cannot
// make one shorter than its name.
var Offsets = []Offset{{"a day", 1}, {"a year", 366}, {"ten years", 3653}}

// today is the real clock.
var today = Offset{}

func (o Offset) duration() time.Duration { return time.Duration(o.Days) * 24 * time.Hour }

// A Result records one run of naysay clocks.
type Result struct {
	Format  string          `json:"format"`
	Valid   bool            `json:"valid"`
	Invalid *mutant.Invalid `json:"invalid,omitempty"`
	// Passed is false also when the result is not Valid.
	Passed   bool            `json:"passed"`
	Scope    Scope           `json:"scope"`
	Subject  mutant.Subject  `json:"subject"`
	Sandbox  *mutant.Sandbox `json:"sandbox,omitempty"`
	Offsets  []Offset        `json:"offsets"`
	Readings []Reading       `json:"readings"`
	Report
	Timing mutant.Timing `json:"timing"`
}

// Scope is what the user chose.
type Scope struct {
	Patterns []string `json:"patterns"`
	TestArgs []string `json:"test_args" redact:""`
	Skip     string   `json:"skip,omitempty"`
}

// A Reading is a place where code reads the wall clock, with no way to inject one.
type Reading struct {
	File     string `json:"file"`
	Line     int    `json:"line"`
	Col      int    `json:"col"`
	Function string `json:"function"`
	Call     string `json:"call"`
}

// Place returns file:line:col.
func (r Reading) Place() string { return fmt.Sprintf("%s:%d:%d", r.File, r.Line, r.Col) }

// A Report is what the tests showed.
type Report struct {
	Tests    *mutant.Tests    `json:"tests,omitempty"`
	Controls []mutant.Control `json:"controls"`
	Red      []*Finding       `json:"red"`
	// Unjudged has the tests that pass today but could not be judged ahead: they skip themselves
	// there, or depend on a test that crashed.
	Unjudged []*Finding `json:"unjudged"`

	// Runs counts the test processes, and InPlace names the suites that work only in the subject's own folder.
	Runs    int      `json:"-"`
	InPlace []string `json:"-"`
}

// A Finding is a test, and the offsets at which it failed or could not be judged.
type Finding struct {
	Suite string `json:"suite"`
	trial.Failure
	Offsets []Offset `json:"offsets"`
}
