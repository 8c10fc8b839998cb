package app

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"time"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/universe"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/prove"
)

// DefaultMaxStates is the largest universe that is walked without --max-states. With Python predicates it
// takes about half an hour on two cores.
const DefaultMaxStates = 100_000_000

// DefaultStall is how long a predicate may go without reading a state or answering.
const DefaultStall = 20 * time.Second

// ProveOptions say what to prove. The paths are as the user gave them.
type ProveOptions struct {
	Model, Check string
	MaxStates    uint64
	// Sized, if set, is told the number of states and the schema's warnings before any predicate runs.
	Sized func(states uint64, warnings []string)
}

// A Proof is a certificate, with the reason why it is invalid or differs from a stored one.
type Proof struct {
	*prove.Certificate
	// Problem is the certificate's Invalid, with a hint and a predicate's output.
	Problem *mutant.Invalid
	// Drift says how the certificate of Check differs.
	Drift error
}

// Prove walks the universe of a model whose predicates are commands.
func Prove(ctx context.Context, request session.Request, options ProveOptions) (*Proof, error) {
	modelPath, checkPath := request.Named(options.Model), request.Named(options.Check)
	model, err := config.ReadModel(modelPath, options.Model)
	if err != nil {
		return nil, err
	}
	schemaPath := fspath.From(filepath.Dir(modelPath), model.Universe)
	schema, err := readSchema(schemaPath, fspath.From(filepath.Dir(options.Model), model.Universe), model, cmp.Or(options.MaxStates, DefaultMaxStates))
	if err != nil {
		return nil, err
	}
	inputs := []string{modelPath, schemaPath}
	if options.Check != "" {
		inputs = append(inputs, checkPath)
		// Check the stored certificate before the long walk. Any certificate differs from an empty one, so
		// another error means that the file is no certificate.
		if err := new(prove.Certificate).Check(checkPath); !errors.Is(err, prove.ErrDrift) {
			return nil, usage.Errorf("--check: %v", err).WithHint("--json writes a certificate")
		}
	}
	for _, input := range inputs {
		if fspath.SameFile(input, request.Output) {
			return nil, usage.Errorf("--json would replace %s, which this run reads", input).WithHint("give --json a file of its own")
		}
	}
	if options.Sized != nil {
		options.Sized(schema.Size(), schema.Warnings)
	}
	procs, proof := proc.NewFamily(), &Proof{}
	defer procs.Close()
	proof.Certificate, proof.Problem = universe.Prove(ctx, universe.Options{
		Model: model, Schema: schema, Dir: filepath.Dir(modelPath), Procs: procs, Workers: cmp.Or(request.Workers, runtime.GOMAXPROCS(0)),
		Timeout: cmp.Or(request.Timeout, DefaultStall), Memory: request.MaxMemory, Progress: session.NewStopwatch(request.Progress),
	})
	if options.Check != "" && proof.Valid {
		proof.Drift = proof.Check(checkPath)
	}
	return proof, nil
}

func readSchema(path, name string, model *config.Model, mostStates uint64) (schema universe.Schema, err error) {
	text, err := textfile.Read(path, name, 4<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return schema, usage.Errorf("%s: there is no file %s", model.UniversePlace, name).WithHint("the path starts at the model's folder")
	}
	if err == nil {
		schema, err = universe.ReadSchema(name, text)
	}
	switch size := schema.Size(); {
	case size >= 1<<53:
		return schema, usage.Errorf("%s has 2^53 states or more, and no walk would end", name).WithHint("narrow its ranges, or shorten its arrays")
	case size > mostStates:
		return schema, usage.Errorf("%s has %d states, and the limit is %d", name, size, mostStates).WithHint("narrow it, or go on with --max-states %d", size)
	}
	return schema, err
}
