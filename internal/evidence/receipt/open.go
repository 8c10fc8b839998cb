package receipt

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/secure-systems-lab/go-securesystemslib/dsse"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/sweep"
	"github.com/naysay/naysay/vac"
)

// IsFile reports whether some content is that of a receipt's file of that name.
func IsFile(name string, content []byte) bool {
	var e dsse.Envelope
	return name == vac.ManifestName && namesFormat(content, "protocol", "task") || name == SweepFile && namesFormat(content, "format") ||
		name == EnvelopeFile && decode(content, &e) == nil && e.PayloadType == payloadType && namesPredicate(&e)
}

func namesPredicate(e *dsse.Envelope) bool {
	payload, _ := e.DecodeB64Payload() // what is not base64 names nothing
	return namesFormat(payload, "predicate", "protocol", "task")
}

// Is reports whether a bundle claims to be a receipt, in either its manifest or its sweep.json.
func Is(bundle *vac.Bundle) (bool, error) {
	if namesFormat(bundle.Manifest, "protocol", "task") {
		return true, nil
	}
	rows, err := bundle.ReadFile(SweepFile)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return namesFormat(rows, "format"), err
}

// Open checks a verified bundle as a receipt. A refusal is a [vac.Reason].
func Open(bundle *vac.Bundle) (*Receipt, error) {
	r, err := OpenToSign(bundle)
	if err != nil || len(r.manifest.Evidence) == 1 {
		return r, err
	}
	content, err := bundle.ReadFile(EnvelopeFile)
	if err != nil {
		return nil, err
	}
	if r.envelope, err = openEnvelope(content, r.manifest); err != nil {
		return nil, err
	}
	return r, nil
}

// OpenToSign is Open for a receipt whose envelope, if it has one, is to be replaced.
func OpenToSign(bundle *vac.Bundle) (*Receipt, error) {
	rows, err := bundle.ReadFile(SweepFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, refusal(Malformed, vac.ManifestName, "it lists no %s", SweepFile)
	}
	if err != nil {
		return nil, err
	}
	var head struct {
		Format string `json:"format"`
	}
	if _ = json.Unmarshal(rows, &head); head.Format != Format {
		return nil, refusal(Malformed, SweepFile, "its format is %q, and this naysay reads %s", head.Format, Format)
	}
	r := &Receipt{}
	if err := decode(rows, &r.Sweep); err != nil {
		return nil, refusal(Malformed, SweepFile, "%v", err)
	}
	for _, check := range []func() error{r.checkSource, r.checkRows, r.checkExclusions, r.checkScore, r.checkControls} {
		if err := check(); err != nil {
			return nil, err
		}
	}
	if err := r.checkManifest(bundle); err != nil {
		return nil, err
	}
	return r, nil
}

var (
	commitPattern = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
	digestPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func (r *Receipt) checkSource() error {
	s := r.Source
	if !commitPattern.MatchString(s.Commit) || !digestPattern.MatchString(s.Root) || r.Scope.Diff != nil && !commitPattern.MatchString(r.Scope.Diff.Base) {
		return refusal(Malformed, SweepFile, "a commit or the Merkle root is not a full hash")
	}
	for _, dir := range []string{s.Dir, s.Config, path.Clean(s.Receipt)} {
		if !fs.ValidPath(dir) || strings.Contains(dir, `\`) {
			return refusal(Malformed, SweepFile, "/source names the folder %q, which is not within the tree", dir)
		}
	}
	if r.Scope.Quick {
		return refusal(Malformed, SweepFile, "it records a --quick sweep, whose survivors are unconfirmed")
	}
	return nil
}

func (r *Receipt) checkRows() error {
	ids, files := map[string]bool{}, map[string]bool{}
	for _, file := range r.Files {
		if files[file.Path] = true; !digestPattern.MatchString(file.SHA256) {
			return refusal(Malformed, SweepFile, "/files has no SHA-256 for %s", file.Path)
		}
	}
	edits := map[edit]bool{}
	for _, row := range r.Mutants {
		// JSON replaces bytes that are not UTF-8 with U+FFFD, so the length of such a text cannot be
		// checked.
		spans := row.End-row.Start == len(row.Original) || strings.Contains(row.Original, "\ufffd")
		switch w := row.Witness; {
		case row.ID == "" || ids[row.ID] || edits[editOf(&row.Mutant)]:
			return refusal(Malformed, SweepFile, "the mutant at %s has no id of its own, or is listed twice", row.Place())
		case !files[row.File] || row.Start < 0 || row.Line < 1 || !spans || row.Original == row.Replacement || row.Operator == "":
			return refusal(Malformed, SweepFile, "the mutant %s is not an edit to one of /files", row.ID)
		case !slices.Contains(mutant.Statuses, row.Status):
			return refusal(Malformed, SweepFile, "the mutant %s has the unknown status %q", row.ID, row.Status)
		case row.Caught != rowOf(&row.Mutant).Caught || row.Scored != rowOf(&row.Mutant).Scored:
			return refusal(ScoreMismatch, SweepFile, "the mutant %s is %s, but counts as caught %d and scored %d", row.ID, row.Status, row.Caught, row.Scored)
		case row.Status.For() && (w == nil || strings.TrimSpace(w.Detector) == "" || strings.TrimSpace(w.Test+w.Suite) == ""):
			return refusal(KillWithoutWitness, SweepFile, "the mutant %s is %s, but no test is named that went red", row.ID, row.Status)
		case row.Known && (!r.Asked.Ratchet || !row.Status.Against()):
			return refusal(ScoreMismatch, SweepFile, "the mutant %s is kept out of the gate, which only --ratchet does, for one that is uncaught", row.ID)
		case row.Status == mutant.Unviable && strings.TrimSpace(row.Reason) == "":
			return refusal(ScoreMismatch, SweepFile, "the mutant %s is unviable, but no reason is given", row.ID)
		}
		ids[row.ID], edits[editOf(&row.Mutant)] = true, true
	}
	return nil
}

func (r *Receipt) checkExclusions() error {
	hasReason := map[string]bool{}
	for _, exclusion := range r.Exclusions {
		for _, id := range exclusion.Mutants {
			hasReason[id] = strings.TrimSpace(exclusion.Reason) != ""
		}
	}
	for _, row := range r.Mutants {
		if hasReason[row.ID] != (row.Status == mutant.Excluded) {
			return refusal(ScoreMismatch, SweepFile, "the mutant %s is %s, which does not agree with the reasons in /exclusions", row.ID, row.Status)
		}
	}
	return nil
}

// maxFloors bounds the work of checking a gate, which passes over all rows for each floor.
const maxFloors = 1000

func (r *Receipt) checkScore() error {
	var mutants []*mutant.Mutant
	for i := range r.Mutants {
		mutants = append(mutants, &r.Mutants[i].Mutant)
	}
	if len(r.Gate.Floors) > maxFloors {
		return refusal(Malformed, SweepFile, "past a limit: a gate may have %d floors", maxFloors)
	}
	least, most := r.Gate.MinScore, r.Gate.MinScore
	for _, floor := range r.Gate.Floors {
		least, most = min(least, floor.MinScore), max(most, floor.MinScore)
	}
	if least < 0 || most > 1 {
		return refusal(Malformed, SweepFile, "a min_score is not from 0 to 1")
	}
	score, gate, err := sweep.Score(mutants, sweep.Gate{MinScore: r.Gate.MinScore, Floors: r.Gate.Floors, FromRoot: fspath.Relative(r.Source.Config, r.Source.Dir)})
	if err != nil {
		return refusal(ScoreMismatch, SweepFile, "no mutant is scored, so there is no score")
	}
	if *score != r.Score {
		return refusal(ScoreMismatch, SweepFile, "/score is %d of %d, but the rows give %d of %d", r.Score.Caught, r.Score.Scored, score.Caught, score.Scored)
	}
	// The format allows a gate that leaves out its unguarded invariants, and is judged on its minimums
	// alone. RequireGate still uses the full verdict, computed from the rows.
	if r.passes = gate.Passed; r.Gate.Unguarded == nil && gate.Unguarded != nil {
		gate.Unguarded = nil
		gate.Passed = cmp.Or(gate.Ratchet, score).Reaches(gate.MinScore) && !slices.ContainsFunc(gate.Floors, func(f mutant.Floor) bool { return !f.Passed })
	}
	if place, differ := difference(decodeAny(encode(gate)), decodeAny(encode(r.Gate))); differ {
		return refusal(ScoreMismatch, SweepFile, "/gate%s does not follow from the rows", place)
	}
	return nil
}

func (r *Receipt) checkControls() error {
	if r.Tests.Passed < 0 || r.Tests.Skipped != len(r.Tests.SkippedNames) {
		return refusal(Malformed, SweepFile, "/tests has a negative count, or does not name each test that was skipped")
	}
	for _, c := range r.Controls {
		if !c.Passed {
			return refusal(ControlMissing, SweepFile, "the control %s failed, so there can be no score", c.Name)
		}
	}
	for _, known := range controls {
		i := slices.IndexFunc(r.Controls, func(c Control) bool { return c.Name == known.name })
		if i < 0 {
			return refusal(ControlMissing, SweepFile, "the control %s is not listed", known.name)
		}
		if needs := slices.IndexFunc(r.Mutants, func(row Row) bool { return known.neededBy(row.Status) }); needs >= 0 && !r.Controls[i].Ran {
			return refusal(ControlMissing, SweepFile, "the control %s did not run, but the verdict on %s needs it", known.name, r.Mutants[needs].ID)
		}
	}
	return nil
}

// checkManifest derives the manifest from sweep.json, and compares it with the bundle's. The issuer may
// add limitations and change the replay commands, but nothing else.
func (r *Receipt) checkManifest(bundle *vac.Bundle) error {
	m := describe(&r.Sweep, bundle.Issuer)
	for _, limitation := range m.Claim.Limitations {
		if !slices.Contains(bundle.Limitations, limitation) {
			return refusal(ManifestMismatch, vac.ManifestName, "it leaves out the limitation %q", limitation)
		}
	}
	m.Claim.Limitations, m.Replay.Commands = bundle.Limitations, bundle.Commands
	m.Evidence = slices.DeleteFunc(slices.Clone(bundle.Evidence), func(a vac.Artifact) bool { return a.Path != SweepFile && a.Path != EnvelopeFile })
	if len(m.Evidence) > 1 {
		var stated manifest
		_ = json.Unmarshal(bundle.Manifest, &stated) // if it does not fit, the comparison below says where
		signatures := 1
		if n := len(stated.Results.Checks); n > 0 && stated.Results.Checks[n-1].Expect["signatures"] == mostSignatures {
			signatures = mostSignatures
		}
		m.Results.Checks = append(m.Results.Checks, envelopeCheck(signatures))
	}
	if place, differ := difference(decodeAny(encode(m)), decodeAny(bundle.Manifest)); differ {
		return refusal(ManifestMismatch, vac.ManifestName, "%s is not what %s gives", place, SweepFile)
	}
	r.manifest = m
	return nil
}

// RequireScore refuses a receipt whose score is below the reader's minimum, whatever its own gate was. A mutant that
// a ratchet let pass counts as uncaught.
func (r *Receipt) RequireScore(minimum float64) error {
	if !r.Score.Reaches(minimum) {
		return refusal(GateMissed, SweepFile, "it records %d of %d caught, which is below the minimum of %s", r.Score.Caught, r.Score.Scored, mutant.Percent(minimum))
	}
	return nil
}

// RequireGate refuses a receipt whose gate was missed.
func (r *Receipt) RequireGate() error {
	if !r.passes {
		return refusal(GateMissed, SweepFile, "it records a sweep that missed its gate")
	}
	return nil
}
