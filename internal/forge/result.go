package forge

import "github.com/naysay/naysay/internal/mutant"

// A Result records one run of forge. Apart from Timing and what the verifier printed, the same input gives the same Result.
type Result struct {
	Format  string          `json:"format"`
	Valid   bool            `json:"valid"`
	Invalid *mutant.Invalid `json:"invalid,omitempty"`
	// Passed is set if nothing was found that fails the run.
	Passed  bool     `json:"passed"`
	Command []string `json:"command" redact:""`
	// Against is the second verifier, if the findings are the disagreements with one.
	Against  []string         `json:"against,omitempty" redact:""`
	Inputs   []*Input         `json:"inputs"`
	Sandbox  *mutant.Sandbox  `json:"sandbox,omitempty"`
	Controls []mutant.Control `json:"controls"`
	Fields   []Field          `json:"fields"`
	// Forgeries were accepted. Warnings were too, but may be harmless. Crashes were neither accepted nor refused.
	Forgeries []Finding `json:"forgeries"`
	Warnings  []Finding `json:"warnings"`
	Crashes   []Finding `json:"crashes"`
	// Blocked has the tampers that made the verifier try something outside the sandbox, whatever it answered.
	Blocked []Finding `json:"blocked"`
	Fuzz    *Fuzz     `json:"fuzz,omitempty"`
	Corpus  *Corpus   `json:"corpus,omitempty"`
	Timing  Timing    `json:"timing"`
}

// The attackers that forge can model: one who can recompute every seal, and one who cannot.
const (
	Issuer   = "issuer"
	Outsider = "outsider"
)

// An Input says how thoroughly one valid input was tested.
type Input struct {
	Path string `json:"path"`
	// SHA256 is the input's digest, by which a report can find it again.
	SHA256 string `json:"sha256"`
	Model  string `json:"model"`
	// Signer is set if a --reseal command signed, and Key if the key of --key did. Seals counts the digests that
	// were found and recomputed.
	Signer  bool     `json:"reseal_command,omitempty"`
	Key     bool     `json:"key,omitempty"`
	Seals   int      `json:"seals"`
	Sampled []Sample `json:"sampled"`
	// Notes say what could not be done.
	Notes []string `json:"notes"`
}

// A Sample says how many rows of a shape, or files of a folder, were tampered with.
type Sample struct {
	File    string `json:"file"`
	Pointer string `json:"pointer"`
	Taken   int    `json:"taken"`
	Of      int    `json:"of"`
}

// A Status says how a verifier treats a field.
type Status string

// The statuses of the command-line contract.
const (
	Bound    Status = "bound"
	Sealed   Status = "sealed"
	FailOpen Status = "fail-open"
	Unbound  Status = "unbound"
	Free     Status = "free"
)

// A Field is a value of an input, or with an empty Pointer, a whole file.
type Field struct {
	Input   string `json:"input"`
	File    string `json:"file"`
	Pointer string `json:"pointer"`
	// Shape is the Pointer with * for each row.
	Shape  string `json:"shape"`
	Status Status `json:"status"`
	// Through lists the classes of tamper by which a field fails open. Reason says why a field is free, or
	// why it is unbound although the verifier reads it.
	Through []string `json:"through,omitempty"`
	Reason  string   `json:"reason,omitempty"`
}

// A Finding is a tampered input, with the verifier's answer to it.
type Finding struct {
	ID      string   `json:"id"`
	Classes []string `json:"classes"`
	// Path is the saved input: pass it as {} to reproduce the finding. A warning has none.
	Path  string `json:"path,omitempty"`
	Input string `json:"input"`
	Edits []Edit `json:"edits"`
	// By is Issuer if the input had to be resealed, and otherwise Outsider.
	By      string   `json:"by,omitempty"`
	Sources []string `json:"sources"`
	// Why says how the verifier crashed, which invariant was broken, or how two verifiers disagree. Output is what was
	// printed.
	Why    string `json:"why,omitempty" redact:""`
	Output string `json:"output,omitempty" redact:""`
	// Blocked is what the sandbox kept the verifier from doing. Only the findings under Blocked have it.
	Blocked []mutant.Blocked `json:"blocked,omitempty"`
}

// An Edit is one tamper.
type Edit struct {
	Class   string `json:"class"`
	File    string `json:"file"`
	Pointer string `json:"pointer"`
	Shape   string `json:"shape"`
	What    string `json:"what"`
}

// Fuzz is the outcome of the random inputs.
type Fuzz struct {
	Seed uint64 `json:"seed"`
	Runs int    `json:"runs"`
	// Accepted counts those that got past the verifier, and Retried the saved failures of earlier runs.
	Accepted int       `json:"accepted"`
	Retried  int       `json:"retried"`
	Failures []Failure `json:"failures"`
}

// A Failure is a random input that made the verifier crash or hang, or broke an invariant.
type Failure struct {
	Finding
	// Kind is "crash", "hang" or "breach".
	Kind string `json:"kind"`
	// Saved is set if it was found by an earlier run.
	Saved bool `json:"saved,omitempty"`
}

// A Corpus describes the refused tampers that were written as fixtures.
type Corpus struct {
	Dir      string   `json:"dir"`
	Fixtures []string `json:"fixtures"`
	// Removed has the fixtures of an earlier corpus in Dir that this one does not.
	Removed []string `json:"removed,omitempty"`
	// Score is the verifier's mutation score with only these fixtures. If it is nil, NoProbes says why
	// probes could not be used.
	Score    *mutant.Score `json:"score,omitempty"`
	NoProbes string        `json:"unsteered,omitempty"`
	// Detector is the table for naysay.toml.
	Detector string `json:"detector"`
}

// Timing is how the run went.
type Timing struct {
	Seconds float64 `json:"seconds"`
	Workers int     `json:"workers"`
	Runs    int     `json:"runs"`
	// Commands is the time that the user's commands took, over all workers.
	Commands float64 `json:"command_seconds"`
}
