package mutant

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// Format returns the value of the "format" field that opens a command's JSON.
func Format(command string) string { return "naysay." + command + "/1" }

// A Result records one sweep. Apart from Timing, the witnesses and what
// concerns the sandbox, the same input gives the same Result.
type Result struct {
	Format  string   `json:"format"`
	Valid   bool     `json:"valid"`
	Invalid *Invalid `json:"invalid,omitempty"`
	// Score and Gate are present only when Valid.
	Score      *Score      `json:"score,omitempty"`
	Gate       *Gate       `json:"gate,omitempty"`
	Shard      *Shard      `json:"shard,omitempty"`
	Scope      Scope       `json:"scope"`
	Subject    Subject     `json:"subject"`
	Sandbox    *Sandbox    `json:"sandbox,omitempty"`
	Tests      *Tests      `json:"tests,omitempty"`
	Controls   []Control   `json:"controls"`
	Detectors  []Detector  `json:"detectors,omitempty"`
	Invariants []Invariant `json:"invariants,omitempty"`
	Exclusions []Exclusion `json:"exclusions"`
	Files      []File      `json:"files"`
	Mutants    []*Mutant   `json:"mutants"`
	Receipt    *Receipt    `json:"receipt,omitempty"`
	Timing     Timing      `json:"timing"`
}

// A Receipt says where a sweep was recorded.
type Receipt struct {
	Path string `json:"path"`
	Root string `json:"merkle_root"`
	// Key is the fingerprint of the key that signed it.
	Key string `json:"key,omitempty"`
}

// A Gate says whether a sweep's score passed its minimums.
type Gate struct {
	Passed   bool    `json:"passed"`
	MinScore float64 `json:"min_score"`
	Floors   []Floor `json:"floors,omitempty"`
	// Ratchet is set under --ratchet. It is the score that the gate judged, which leaves out the mutants
	// that the lock records as uncaught.
	Ratchet *Score `json:"ratchet,omitempty"`
	// Unguarded names the invariants that have an uncaught declared mutant. Any of them fails the gate,
	// whatever the score.
	Unguarded []string `json:"unguarded,omitempty"`
}

// A Floor is a minimum score for one file or folder of the subject.
type Floor struct {
	Path     string  `json:"path"`
	MinScore float64 `json:"min_score"`
	Score    Score   `json:"score"`
	Passed   bool    `json:"passed"`
}

// Scope is everything the user chose that decides what a sweep measures.
type Scope struct {
	Patterns  []string   `json:"patterns"`
	Operators []Operator `json:"operators"`
	Tags      []string   `json:"tags"`
	OS        string     `json:"os"`
	Arch      string     `json:"arch"`
	TestArgs  []string   `json:"test_args" redact:""`
	Skip      string     `json:"skip,omitempty"`
	// Unpinned is set when --unpinned overrode the lock.
	Unpinned bool  `json:"unpinned"`
	Lock     *Lock `json:"lock,omitempty"`
	// Quick is set when survivors were not confirmed against whole suites.
	Quick bool  `json:"quick,omitempty"`
	Diff  *Diff `json:"diff,omitempty"`
	// Languages are those with a file in scope.
	Languages []string `json:"languages"`
	// OwnTests is set if only the tests of the Go packages in scope ran.
	OwnTests bool `json:"own_tests,omitempty"`
	// Serial is set if the arguments ask for one test process at a time.
	Serial bool `json:"-"`
	// LeftOut describes source that the patterns cover but that was not selected automatically.
	LeftOut []string `json:"left_out,omitempty"`
	// Unread has the frameworks in use whose guards naysay cannot find.
	Unread []Unread `json:"unread,omitempty"`
}

// Unread is a framework whose guards naysay cannot find, with the files in scope that import it.
type Unread struct {
	Framework string   `json:"framework"`
	Files     []string `json:"files"`
}

// A Diff is the change to which a sweep was narrowed.
type Diff struct {
	Ref  string `json:"ref"`
	Base string `json:"base"`
	// Files counts the files that changed.
	Files int `json:"files"`
	// Outside names the changed source files that the sweep leaves out.
	Outside []string `json:"outside,omitempty"`
	// Rechecked counts the mutants on unchanged lines that were judged because tests or their data
	// changed. The result lists only those that are no longer caught (see Mutant.Lost).
	Rechecked int `json:"rechecked"`
	// Loosened lists the ways in which the change weakens the project's checks, compared with the merge
	// base.
	Loosened []Loosening `json:"loosened,omitempty"`
}

// A Loosening is one way in which a change weakens the project's checks.
type Loosening struct {
	Kind   LooseningKind `json:"kind"`
	Detail string        `json:"detail"`
}

// A LooseningKind is a stable name.
type LooseningKind string

// The kinds, in the order in which reports list them.
const (
	GuardRemoved   LooseningKind = "guard-removed"
	ExclusionAdded LooseningKind = "exclusion-added"
	SettingLowered LooseningKind = "setting-lowered"
)

// Loosenf returns a Loosening with a formatted detail.
func Loosenf(kind LooseningKind, format string, args ...any) Loosening {
	return Loosening{kind, fmt.Sprintf(format, args...)}
}

// An Invariant is a property that the subject promises, with the declared mutants that break it.
type Invariant struct {
	Name string `json:"name"`
	// Guarded is set if all of Mutants were caught.
	Guarded bool     `json:"guarded"`
	Mutants []string `json:"mutants"`
	// Witnesses names the tests that caught them.
	Witnesses []string `json:"witnesses" redact:""`
}

// Lock says how the sites found compared with those pinned in naysay.lock.
type Lock struct {
	// Pinned counts the sites in the lock. Compared counts those of them that are also in this sweep's
	// scope.
	Pinned   int `json:"pinned"`
	Compared int `json:"compared"`
	// Shrank describes the losses of pinned sites that --unpinned allowed.
	Shrank []string `json:"shrank,omitempty"`
	// Lacks names the operators of this sweep that are newer than the lock. The ratchet allows their gaps.
	Lacks []string `json:"lacks,omitempty"`
}

// Predates reports whether the lock, which may be nil, is older than an operator.
func (l *Lock) Predates(operator string) bool { return l != nil && slices.Contains(l.Lacks, operator) }

// Subject identifies what was measured.
type Subject struct {
	// Commit is empty outside a git checkout, and before its first commit.
	Commit string `json:"commit"`
	// Dirty is false only for a tree that git shows to equal Commit.
	Dirty     bool   `json:"dirty"`
	Toolchain string `json:"toolchain"`
}

// Tests counts the baseline's tests by result. A test with subtests is counted only through them.
type Tests struct {
	Passed  int `json:"passed"`
	Skipped int `json:"skipped"`
	// SkippedNames lists the skipped ones as "suite: test".
	SkippedNames []string `json:"skipped_names,omitempty" redact:""`
}

// A Control is a run whose answer is known beforehand.
type Control struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail" redact:""`
}

// Detector says what one detector caught.
type Detector struct {
	Name string `json:"name"`
	// Caught counts the mutants that it was the first to catch.
	Caught int `json:"caught"`
	// CaughtAlone counts the mutants that it catches when run by itself. It and Fixtures are set only
	// under --each-detector.
	CaughtAlone *int      `json:"caught_alone,omitempty"`
	Fixtures    []Fixture `json:"fixtures,omitempty"`
}

// A Fixture is one input of a liveness control or a tamper corpus.
type Fixture struct {
	Path string `json:"path"`
	// Flips is set if some mutant changes the verifier's answer to this fixture.
	Flips bool `json:"flips"`
}

// An Exclusion takes mutants out of the score, for a reason.
type Exclusion struct {
	// Source is where the user wrote it, as file:line:col.
	Source  string   `json:"source"`
	Reason  string   `json:"reason"`
	Mutants []string `json:"mutants"`
}

// A File is a source file in scope, as it was measured.
type File struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

// FileOf returns the record of a file with this content.
func FileOf(path string, content []byte) File {
	return File{Path: path, SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}
}

// Timing is how the run went. None of it is reproducible.
type Timing struct {
	Seconds float64            `json:"seconds"`
	Phases  map[string]float64 `json:"phases,omitempty"`
	Workers int                `json:"workers,omitempty"`
	// Shards is set in a merged result, and has each shard's seconds. Seconds and PeakMemory are then the
	// largest of any shard, and the counts are sums.
	Shards []float64 `json:"shards,omitempty"`
	// Runs counts the test processes started.
	Runs int `json:"runs"`
	// Cached counts the verdicts taken from an earlier sweep.
	Cached int `json:"cached,omitempty"`
	// PeakMemory is naysay's own, in bytes.
	PeakMemory int64 `json:"peak_memory,omitempty"`
	// InPlace names the suites whose trials ran at the subject's own path, which the sandbox kept unchanged.
	InPlace []string `json:"in_place,omitempty"`
	// Cold names the suites that could not be forked from a warm process, so that each trial started a new
	// one.
	Cold []string `json:"cold,omitempty" redact:""`
}
