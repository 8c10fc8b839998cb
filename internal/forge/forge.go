package forge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/detector"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/seal"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/internal/workspace"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// Options say what to forge.
type Options struct {
	// Inputs are the valid inputs, as the user named them. Dir is the folder that they are relative to,
	// and in which commands run.
	Inputs   []string
	Dir      string
	Verifier detector.Verifier
	// Against, if set, is the command of a second verifier. Only disagreements with it are then findings.
	Against []string
	// NoReseal turns resealing off. Resealer is a command that recomputes the seals that are not plain
	// digests, such as signatures.
	NoReseal bool
	Resealer []string
	// KeyFile, if set, names a test key that signs in the place of a Resealer.
	KeyFile        string
	Free, Optional []config.Free
	// Strict also fails on unbound fields and on crashes.
	Strict bool
	// Out is the folder for the findings. Scratch is an empty temporary folder.
	Out     string
	Scratch scratch.Dir

	Fuzz       int
	Seed       uint64
	Invariants []config.Invariant

	// Corpus, if set, is the folder in which to write a corpus of refused tampers.
	Corpus        string
	CorpusBuilder CorpusBuilder
	// MustProbe makes it an error if the corpus cannot be chosen by probes. It is set if the user named
	// the sites, with --sweep.
	MustProbe bool

	// Template has Dir for its root, and the sandbox. If Mirrored is set, commands run in a copy of Dir.
	Template *workspace.Template
	Mirrored bool

	Workers int
	// Limits apply to each run of the verifier. A zero limit is derived from its run on the valid input.
	Limits   proc.Limits
	Progress Progress
}

// Progress is told how far each stage has got.
type Progress interface {
	Phase(name string)
	Advance(share float64, done, total int)
}

// Run runs forge and fills in result. After an error, result must not be trusted.
func Run(ctx context.Context, options Options, result *Result) error {
	started := time.Now()
	r := newRunner(ctx, options, result)
	defer func() {
		r.cancel(nil)
		r.recordSandbox()
		result.Timing = Timing{time.Since(started).Seconds(), r.Workers, int(r.runs.Load()), time.Duration(r.spent.Load()).Seconds()}
	}()
	result.Against = r.Against
	cases, err := r.load()
	if err != nil {
		return err
	}
	for _, c := range cases {
		for _, stage := range []func(){c.openingControls, c.trySingles, c.tryCrossings, c.tryPairs, c.tryDisguises, c.compare, c.mapFields, c.closingControl} {
			if stage(); r.err() != nil {
				return r.err()
			}
		}
	}
	stages := []func([]*inputCase){r.publish}
	if r.Fuzz > 0 {
		stages = append(stages, r.fuzz)
	}
	if r.Corpus != "" {
		stages = append(stages, r.writeCorpus)
	}
	for _, stage := range stages {
		if stage(cases); r.err() != nil {
			return r.err()
		}
	}
	has := func(status Status) bool {
		return slices.ContainsFunc(result.Fields, func(f Field) bool { return f.Status == status })
	}
	result.Passed = len(result.Forgeries) == 0 && !has(FailOpen) && (result.Fuzz == nil || len(result.Fuzz.Failures) == 0) &&
		!(r.Strict && (has(Unbound) || len(result.Crashes) > 0))
	return nil
}

// NewResult returns an empty Result, which is not yet marked valid.
func NewResult(command []string) *Result {
	return &Result{
		Format: mutant.Format("forge"), Command: command, Inputs: []*Input{}, Controls: []mutant.Control{},
		Fields: []Field{}, Forgeries: []Finding{}, Warnings: []Finding{}, Crashes: []Finding{}, Blocked: []Finding{},
	}
}

func (r *runner) load() (cases []*inputCase, err error) {
	key, err := r.loadKey()
	if err != nil {
		return nil, err
	}
	for _, name := range r.Inputs {
		s, err := fileset.Load(r.abs(name))
		if err != nil {
			return nil, usage.Errorf("%s: %v", name, err).WithHint("name a file, a folder or a tar archive that the verifier accepts")
		}
		input := &Input{Path: name, SHA256: s.Digest(), Model: Issuer, Sampled: []Sample{}, Notes: []string{}}
		c := &inputCase{runner: r, verifier: r.Verifier, original: tamper.Read(s), input: input, unsealable: map[string]bool{}}
		c.original.Seals, c.originalKey = seal.Find(s), s.Key(s)
		for _, f := range c.original.Files {
			if f.Fault != nil {
				c.note("%s is treated as plain bytes: %v", f.Name, f.Fault)
			}
		}
		if err := c.useKey(key); err != nil {
			return nil, err
		}
		if r.Against != nil {
			c.withSecond()
		}
		for _, earlier := range cases {
			earlier.original.Others, c.original.Others = append(earlier.original.Others, c.original), append(c.original.Others, earlier.original)
		}
		cases, r.result.Inputs = append(cases, c), append(r.result.Inputs, c.input)
	}
	for name, tables := range map[string][]config.Free{"[[forge.free]]": r.Free, "[[forge.optional]]": r.Optional} {
		for _, table := range tables {
			if !slices.ContainsFunc(cases, func(c *inputCase) bool { return c.has(table) }) {
				cases[0].note("%s names %s#%s, which no input has", name, table.File, table.Pointer)
			}
		}
	}
	slices.Sort(cases[0].input.Notes)
	return cases, nil
}

// has reports whether the input has a field that a table of the config names.
func (c *inputCase) has(table config.Free) bool {
	return slices.ContainsFunc(c.original.Files, func(f *tamper.File) bool {
		for n := range f.Root.All() {
			if table.Covers(f.Name, n.Pointer()) {
				return true
			}
		}
		return table.Covers(f.Name, "")
	})
}

func (c *inputCase) note(format string, args ...any) {
	c.input.Notes = append(c.input.Notes, fmt.Sprintf(format, args...))
}
