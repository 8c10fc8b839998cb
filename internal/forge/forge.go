// Package forge lies to a verifier, and sees whether it notices. docs/commands/forge.md explains it to users.
//
// Without a specification, an accepted edit is not yet a forgery: the field may
// be free text. So every finding rests on a contrast. A false value is refused,
// which shows that the verifier cares; and then the same field, taken away or
// disguised, gets through.
package forge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/seal"
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// Options say what to forge.
type Options struct {
	// Inputs are valid, and named as the user did. Dir is what they start from, and where commands run.
	Inputs   []string
	Dir      string
	Verifier detector.Verifier
	// NoReseal leaves all seals stale. Resealer is a command that redoes those which are no plain digests.
	NoReseal bool
	Resealer []string
	Free     []config.Free
	// Strict also fails on unbound fields and on crashes.
	Strict bool
	// Out takes the findings, and Scratch is an empty folder.
	Out     string
	Scratch scratch.Dir

	Fuzz       int
	Seed       uint64
	Invariants []config.Invariant

	// Corpus, if set, is the folder for one.
	Corpus   string
	Steering Steering
	// MustSteer is set if the user has named the sites, so that a corpus chosen without them will not do.
	MustSteer bool

	Workers int
	// A zero limit follows from the valid input's run.
	Limits   proc.Limits
	Procs    *proc.Family
	Progress Progress
}

// Progress hears how far each stage has got.
type Progress interface {
	Phase(name string)
	Advance(share float64, done, total int)
}

// Run fills in a result. If it returns an error, there is none to be trusted.
func Run(ctx context.Context, options Options, result *Result) error {
	started := time.Now()
	l := newLab(ctx, options, result)
	defer func() {
		l.cancel(nil)
		result.Timing = Timing{time.Since(started).Seconds(), l.Workers, int(l.runs.Load()), time.Duration(l.spent.Load()).Seconds()}
	}()
	cases, err := l.load()
	if err != nil {
		return err
	}
	for _, c := range cases {
		for _, stage := range []func(){c.openingControls, c.survey, c.pairUp, c.disguise, c.mapFields, c.closingControl} {
			if stage(); l.err() != nil {
				return l.err()
			}
		}
	}
	stages := []func([]*examination){l.publish}
	if l.Fuzz > 0 {
		stages = append(stages, l.fuzz)
	}
	if l.Corpus != "" {
		stages = append(stages, l.writeCorpus)
	}
	for _, stage := range stages {
		if stage(cases); l.err() != nil {
			return l.err()
		}
	}
	has := func(status Status) bool {
		return slices.ContainsFunc(result.Fields, func(f Field) bool { return f.Status == status })
	}
	result.Passed = len(result.Forgeries) == 0 && !has(FailOpen) && (result.Fuzz == nil || len(result.Fuzz.Failures) == 0) &&
		!(l.Strict && (has(Unbound) || len(result.Crashes) > 0))
	return nil
}

// NewResult returns one that is not yet valid.
func NewResult(command []string) *Result {
	return &Result{
		Format: mutant.Format("forge"), Command: command, Inputs: []*Input{}, Controls: []mutant.Control{},
		Fields: []Field{}, Forgeries: []Finding{}, Warnings: []Finding{}, Crashes: []Finding{},
	}
}

func (l *lab) load() (cases []*examination, err error) {
	for _, name := range l.Inputs {
		s, err := specimen.Load(l.abs(name))
		if err != nil {
			return nil, usage.Errorf("%s: %v", name, err).WithHint("name a file, a folder or a tar archive that the verifier accepts")
		}
		input := &Input{Path: name, SHA256: s.Digest(), Model: Issuer, Sampled: []Sample{}, Notes: []string{}}
		c := &examination{lab: l, subject: tamper.Read(s), input: input, closed: map[string]bool{}}
		c.subject.Seals, c.original = seal.Find(s), s.Key(s)
		for _, f := range c.subject.Files {
			if f.Fault != nil {
				c.note("%s is taken for plain bytes: %v", f.Name, f.Fault)
			}
		}
		for _, earlier := range cases {
			earlier.subject.Others, c.subject.Others = append(earlier.subject.Others, c.subject), append(c.subject.Others, earlier.subject)
		}
		cases, l.result.Inputs = append(cases, c), append(l.result.Inputs, c.input)
	}
	return cases, nil
}

func (c *examination) note(format string, args ...any) {
	c.input.Notes = append(c.input.Notes, fmt.Sprintf(format, args...))
}
