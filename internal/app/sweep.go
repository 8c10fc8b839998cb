package app

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sweep"
)

// Sweep judges every mutant in scope, and scores the result.
func Sweep(ctx context.Context, request Request) (*mutant.Result, error) {
	return perform(ctx, "sweep", request, func(ctx context.Context, j *job) (err error) {
		r := j.result
		if err := j.find(ctx); err != nil {
			return err
		}
		if r.Scope.Lock, err = j.population.CheckLock(j.Unpinned); err != nil {
			return err
		}
		if len(r.Mutants) == 0 {
			return mutant.Invalidf(mutant.NoMutants, "the %d files in scope hold no site for these operators", len(r.Files)).
				WithHint("`naysay list --operators` says what counts as one; the config's \"helpers\" can name more")
		}
		// With nothing but exclusions there will be no score, so run nothing.
		if slices.ContainsFunc(r.Mutants, func(m *mutant.Mutant) bool { return m.Status == "" }) {
			if err := j.judge(ctx, r.Mutants, nil); err != nil {
				return err
			}
		}
		r.Score, r.Gate, err = sweep.Score(r.Mutants, *j.MinScore, j.floors())
		return err
	})
}

// judge gives a verdict to each of mutants that has none.
func (j *job) judge(ctx context.Context, mutants []*mutant.Mutant, onOutput func(int, string)) error {
	if !proc.Supported {
		return mutant.Invalidf(mutant.ToolFailed, "naysay cannot stop a runaway mutant on %s, so it runs none", runtime.GOOS).
			WithHint("sweep on Linux or macOS; on Windows, WSL will do")
	}
	r := j.result
	r.Timing.Workers = cmp.Or(j.Workers, runtime.GOMAXPROCS(0))
	if j.subject.Tool.Args.Serial {
		r.Timing.Workers = 1
	}
	report, err := sweep.Run(ctx, j.subject.Stage(mutants), mutants, sweep.Options{
		Workers: r.Timing.Workers, Timeout: j.Timeout, MaxMemory: j.MaxMemory, Budget: j.Budget, NoGroups: j.NoGroups,
		Dir: j.temp, Progress: j.clock, OnOutput: onOutput,
	})
	r.Tests, r.Controls = report.Tests, append(r.Controls, report.Controls...)
	r.Timing.Runs, r.Timing.InPlace = report.Runs, report.InPlace
	for _, name := range report.Detectors {
		detector := mutant.Detector{Name: name}
		for _, m := range mutants {
			if m.Status.For() && m.Witness.Detector == name {
				detector.Caught++
			}
		}
		r.Detectors = append(r.Detectors, detector)
	}
	// A changed source would explain most other failures, so it comes first.
	return cmp.Or(j.checkUnchanged(), err)
}

func (j *job) checkUnchanged() error {
	for _, file := range j.result.Files {
		content, _ := os.ReadFile(filepath.Join(j.Dir, file.Path))
		if sum := sha256.Sum256(content); hex.EncodeToString(sum[:]) != file.SHA256 {
			return mutant.Invalidf(mutant.SourceChanged, "%s changed during the sweep, so the verdicts are not about the code as it stands", file.Path).
				WithHint("run it again; if a test writes that file, leave the test out with --skip")
		}
	}
	return nil
}

func (j *job) floors() []sweep.Floor {
	var floors []sweep.Floor
	for _, floor := range j.config.Floors {
		floors = append(floors, sweep.Floor{Path: floor.Path, MinScore: floor.MinScore, Covers: func(file string) bool {
			return floor.Covers(config.Relative(j.config.Root, filepath.Join(j.Dir, file)))
		}})
	}
	return floors
}
