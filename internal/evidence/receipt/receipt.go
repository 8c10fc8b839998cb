// Package receipt records a sweep as a VAC 0.2 bundle, and checks such a bundle.
//
//	vac.json       the claim; it sums caught and scored over the rows, by rows-aggregate-v1
//	sweep.json     a row for each mutant, the controls, the gate, and the tree's Merkle root
//	envelope.json  if signed: an in-toto statement in a DSSE envelope, whose
//	               predicate is vac.json less the entry for this file
//
// A receipt that passes [Open] is consistent: its score and its gate follow from
// its rows, each kill has a witness, and the controls are there. That does not
// make it true, since an issuer can write any rows. [Receipt.SignedBy] shows who
// vouches for it, [Tree] which source it is about, and a replay whether the rows
// are what that source gives.
package receipt

import (
	"fmt"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/vac"
)

// Format marks a receipt, in its manifest's protocol.task and in sweep.json.
const Format = "naysay.receipt/1"

// The files beside the manifest.
const (
	SweepFile    = "sweep.json"
	EnvelopeFile = "envelope.json"
)

// Files are all that a receipt's folder can hold.
var Files = []string{vac.ManifestName, SweepFile, EnvelopeFile}

// The reasons for which a valid bundle is refused as a receipt. docs/formats/receipt.md explains each.
const (
	NotAReceipt        = "not-a-receipt"
	Malformed          = "receipt-malformed"
	KillWithoutWitness = "kill-without-witness"
	ScoreMismatch      = "score-mismatch"
	ControlMissing     = "control-missing"
	ManifestMismatch   = "manifest-mismatch"
	EnvelopeMismatch   = "envelope-mismatch"
	Unsigned           = "unsigned"
	SignerNotAllowed   = "signer-not-allowed"
	GateMissed         = "gate-missed"
	SourceMismatch     = "source-mismatch"
	PopulationMismatch = "population-mismatch"
	ReplayMismatch     = "replay-mismatch"
)

func refusal(name, path, format string, args ...any) vac.Reason {
	return vac.Reason{Name: name, Path: path, Detail: fmt.Sprintf("%.1000s", fmt.Sprintf(format, args...))}
}

// A Sweep is the content of sweep.json. Decoding requires every field that lacks omitempty. A new field,
// here or in a nested type, must therefore have that option, or old receipts will not open.
type Sweep struct {
	Format string       `json:"format"`
	Score  mutant.Score `json:"score"`
	Gate   mutant.Gate  `json:"gate"`
	Source Source       `json:"source"`
	// Naysay is the version that measured.
	Naysay     string             `json:"naysay"`
	Toolchain  string             `json:"toolchain"`
	Asked      mutant.Asked       `json:"asked"`
	Scope      mutant.Scope       `json:"scope"`
	Sandbox    *mutant.Sandbox    `json:"sandbox,omitempty"`
	Tests      mutant.Tests       `json:"tests"`
	Controls   []Control          `json:"controls"`
	Exclusions []mutant.Exclusion `json:"exclusions"`
	Files      []mutant.File      `json:"files"`
	Mutants    []Row              `json:"mutants"`
}

// A Source identifies the tree that was measured. Its paths are relative to the top of that tree.
type Source struct {
	Commit string `json:"commit"`
	// Root is the Merkle root of its files.
	Root string `json:"merkle_root"`
	// Dir is the folder where naysay ran, and Config is the config's root.
	Dir    string `json:"dir"`
	Config string `json:"config_dir"`
	// Receipt is the receipt's own folder, if that is inside the tree. The receipt's files are left out of
	// Root.
	Receipt string `json:"receipt_dir,omitempty"`
}

// A Control is a control of the sweep. A receipt lists every control, even one that did not run, so that
// an omission is visible.
type Control struct {
	mutant.Control
	// Ran is false if the control had nothing to check in this sweep.
	Ran bool `json:"ran"`
}

// controls lists the controls that a receipt must have. neededBy reports whether a mutant with that status
// requires the control to have run.
var controls = []struct {
	name     string
	neededBy func(mutant.Status) bool
}{
	{"baseline", func(mutant.Status) bool { return true }},
	{"code-loaded", func(s mutant.Status) bool { return s == mutant.Unfired }},
	{"can-go-red", func(s mutant.Status) bool { return s == mutant.Caught }},
	{"file-matters", func(mutant.Status) bool { return false }},
	{"comment-passes", func(mutant.Status) bool { return false }},
	{"still-green", mutant.Status.For},
}

// A Row is a mutant, with its contribution to the score as 0 or 1, so that any VAC verifier can sum it.
type Row struct {
	mutant.Mutant
	Caught int `json:"caught"`
	Scored int `json:"scored"`
}

func rowOf(m *mutant.Mutant) Row {
	var score mutant.Score
	score.Add(m.Status)
	return Row{*m, score.Caught, score.Scored}
}

// A Receipt is a receipt that has been checked for consistency.
type Receipt struct {
	Sweep
	manifest *manifest
	envelope *envelope
	// passes is the gate's verdict, recomputed from the rows.
	passes bool
}
