package receipt

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/vac"
)

// A manifest is a receipt's vac.json. It is derived from sweep.json, and a verifier derives it again to
// compare. Its wording is therefore part of the format, and must not change.
type manifest struct {
	Version string `json:"vac_version"`
	Claim   struct {
		Capability  string   `json:"capability"`
		Scope       string   `json:"scope"`
		Limitations []string `json:"limitations"`
	} `json:"claim"`
	Subject struct {
		Kind    string            `json:"kind"`
		ID      string            `json:"id"`
		Version map[string]string `json:"version"`
	} `json:"subject"`
	Protocol struct {
		Issuer        string            `json:"issuer"`
		IssuerCommit  string            `json:"issuer_commit"`
		Task          string            `json:"task"`
		Grading       string            `json:"grading"`
		ControlPolicy string            `json:"control_policy"`
		Hashes        map[string]string `json:"hashes"`
	} `json:"protocol"`
	Evidence []vac.Artifact `json:"evidence"`
	Results  struct {
		Summary map[string]map[string]float64 `json:"summary"`
		Checks  []check                       `json:"checks"`
	} `json:"results"`
	Replay struct {
		IssuerCommit string   `json:"issuer_commit"`
		Commands     []string `json:"commands"`
		Expected     string   `json:"expected"`
	} `json:"replay"`
}

type check struct {
	Profile   string                       `json:"profile"`
	Artifact  string                       `json:"artifact"`
	RowsKey   string                       `json:"rows_key"`
	Recompute map[string]map[string]string `json:"recompute"`
	Expect    map[string]float64           `json:"expect"`
}

const rowsProfile = "rows-aggregate-v1"

func envelopeCheck(signatures int) check {
	return check{
		Profile: rowsProfile, Artifact: EnvelopeFile, RowsKey: "signatures",
		Recompute: map[string]map[string]string{"signatures": {"op": "count"}}, Expect: map[string]float64{"signatures": float64(signatures)},
	}
}

// describe derives the manifest of an unsigned receipt, except for its evidence list.
func describe(s *Sweep, issuer string) *manifest {
	m := &manifest{Version: "0.2"}
	m.Claim.Capability = "The tests caught the stated number of the scored mutants, which passes the stated gate."
	if !s.Gate.Passed {
		m.Claim.Capability = "The gate was MISSED: the tests caught only the stated number of the scored mutants."
	}
	m.Claim.Scope, m.Claim.Limitations = s.Extent(), limitations(s)
	m.Subject.Kind, m.Subject.ID = "suite-archetype", "the tests of "+issuer
	m.Subject.Version = map[string]string{"commit": s.Source.Commit, "toolchain": s.Toolchain, "naysay": s.Naysay}
	p := &m.Protocol
	p.Issuer, p.IssuerCommit, p.Task, p.Hashes = issuer, s.Source.Commit, Format, map[string]string{"merkle_root": s.Source.Root}
	p.Grading = "Each mutant is one edit to the source. It is caught if a detector goes red with it, repeatably, and is green without it. Excluded and unviable mutants are not scored."
	p.ControlPolicy = "A sweep in which a control fails gives no score and no receipt. The controls are listed in sweep.json. No verdict came from a cache."
	numbers := map[string]float64{"caught": float64(s.Score.Caught), "scored": float64(s.Score.Scored), "mutants": float64(len(s.Mutants))}
	m.Results.Summary = map[string]map[string]float64{"sweep": numbers}
	m.Results.Checks = []check{{
		Profile: rowsProfile, Artifact: SweepFile, RowsKey: "mutants", Expect: numbers,
		Recompute: map[string]map[string]string{"caught": {"op": "sum", "field": "caught"}, "scored": {"op": "sum", "field": "scored"}, "mutants": {"op": "count"}},
	}}
	m.Replay.IssuerCommit, m.Replay.Commands = s.Source.Commit, commands(s)
	m.Replay.Expected = "In a clone of the subject, the sweep finds the mutants of sweep.json and gives them the same statuses, apart from caught against timeout."
	return m
}

// Extent says what was mutated.
func (s *Sweep) Extent() string {
	var families []string
	for _, op := range s.Scope.Operators {
		family, _, _ := strings.Cut(op.Name, ".")
		families = append(families, family)
	}
	text := "The files that match " + strings.Join(s.Scope.Patterns, " ")
	if s.Source.Dir != "." {
		text += " in " + s.Source.Dir
	}
	if s.Asked.Language != "" {
		text += ", in " + s.Asked.Language + " only"
	}
	if s.Scope.Diff != nil {
		text += ", as far as they have changed since " + s.Scope.Diff.Base
	}
	// Mention the test arguments, since a build tag among them changes which files are in scope.
	if len(s.Scope.TestArgs) > 0 {
		text += ", built and tested with " + Quote(s.Scope.TestArgs)
	}
	if len(s.Asked.Ops) > 0 {
		return text + ", mutated by --ops " + strings.Join(s.Asked.Ops, ",") + "."
	}
	return text + ", mutated by " + strings.Join(slices.Compact(families), ", ") + " operators."
}

func limitations(s *Sweep) []string {
	all := []string{
		"The rows are the issuer's word until they are replayed against the source.",
		"Only checks that exist are mutated. One that nobody wrote is not found.",
		"Files that git ignores, installed dependencies and the toolchain are not part of the Merkle root.",
		"The sweep ran on " + s.Scope.OS + "/" + s.Scope.Arch + ". Code for other systems or build tags was not measured.",
	}
	for _, l := range []struct {
		applies bool
		text    string
	}{
		{len(s.Exclusions) > 0, "Some mutants were excluded from the score. sweep.json gives the reasons."},
		{s.Tests.Skipped > 0, "Some tests skipped themselves. sweep.json names them."},
		{s.Scope.Skip != "", "The tests that match " + s.Scope.Skip + " were left out."},
		{len(s.Scope.LeftOut) > 0, "Some source in scope was left out. sweep.json says which."},
		{s.Scope.Unpinned, "The population was not held to naysay.lock."},
		{s.Sandbox.IsOff(), "The sweep ran with the sandbox off."},
		{s.Gate.Ratchet != nil, "The gate passes over the mutants that naysay.lock knows as uncaught."},
	} {
		if l.applies {
			all = append(all, l.text)
		}
	}
	return all
}

func commands(s *Sweep) []string {
	words := []string{"naysay", "sweep", "--no-cache", "--min-score", fmt.Sprint(s.Gate.MinScore)}
	base := ""
	if s.Scope.Diff != nil {
		base = s.Scope.Diff.Base
	}
	for _, option := range [][2]string{
		{"--dir", strings.TrimSuffix("./"+s.Source.Dir, "./.")}, {"--ops", strings.Join(s.Asked.Ops, ",")}, {"--lang", s.Asked.Language}, {"--skip", s.Asked.Skip}, {"--diff", base},
	} {
		if option[1] != "" {
			words = append(words, option[0], option[1])
		}
	}
	if s.Asked.Ratchet {
		words = append(words, "--ratchet")
	}
	if s.Scope.Unpinned {
		words = append(words, "--unpinned")
	}
	if words = append(words, s.Asked.Patterns...); len(s.Asked.TestArgs) > 0 {
		words = append(append(words, "--"), s.Asked.TestArgs...)
	}
	return []string{"git checkout --detach " + s.Source.Commit, Quote(words)}
}

var plainWord = regexp.MustCompile(`^[\w./,:=+@-]+$`)

// Quote joins words into a command line, quoted for a shell.
func Quote(words []string) string {
	var quoted []string
	for _, word := range words {
		if !plainWord.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}

// encode returns value as the JSON of a receipt's file. None of this package's types can fail to encode.
func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
	return out.Bytes()
}

func pin(path string, content []byte) vac.Artifact {
	return vac.Artifact{Path: path, SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}
}
