package mcp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/naysay/naysay/internal/fix"
	"github.com/naysay/naysay/internal/session"
)

type startInput struct {
	sweepInput
	waiting
}

func (s *server) startSweep(ctx context.Context, request session.Request, in startInput) (jobOutput, error) {
	out, err := s.sweep(ctx, request, in.sweepInput)
	return jobOutput{Sweep: &out}, err
}

type gapsInput struct {
	File   string `json:"file,omitempty" jsonschema:"take only those in this file or folder"`
	Offset int    `json:"offset,omitempty" jsonschema:"skip this many"`
	Limit  int    `json:"limit,omitempty" jsonschema:"take at most this many; the default is 5, and the most 20"`
	waiting
}

type gapsOutput struct {
	Total int    `json:"total_survivors"`
	Rules string `json:"rules" jsonschema:"what prove_tests demands"`
	Gaps  []gap  `json:"gaps"`
}

// A gap is a survivor, with what the search found.
type gap struct {
	survivor
	Input    *fix.Input    `json:"input,omitempty" jsonschema:"a call that goes differently without the check"`
	WeakTest *fix.WeakTest `json:"weak_test,omitempty" jsonschema:"an existing test that makes the check fail, and lacks only the assertion"`
}

func (s *server) gaps(ctx context.Context, request session.Request, in gapsInput) (jobOutput, error) {
	worst, total, err := s.uncaught(survivorsInput{in.File, in.Offset, cmp.Or(max(in.Limit, 0), 5)})
	if err != nil {
		return jobOutput{}, err
	}
	out := &gapsOutput{Total: total, Rules: fix.Rules}
	found := slices.DeleteFunc(s.last.Gaps(), func(g *fix.Gap) bool { return !slices.Contains(worst, g.Mutant) })
	if len(found) > 0 {
		err = s.last.FindInputs(ctx, request.Progress, found)
	}
	for _, g := range found {
		one := gap{s.describe(g.Mutant), g.Input, g.WeakTest}
		one.Tests = s.last.NearestTests(g.Mutant)
		out.Gaps = append(out.Gaps, one)
	}
	return jobOutput{Gaps: out}, err
}

type proofOutput struct {
	Proved   bool         `json:"proved"`
	Refusal  *fix.Refusal `json:"refusal,omitempty" jsonschema:"why not; correct or undo the change, and call prove_tests again"`
	Tests    []fix.Test   `json:"tests" jsonschema:"each with the ids of the mutants that it closes"`
	Uncaught int          `json:"total_survivors"`
}

func (s *server) proveTests(ctx context.Context, request session.Request, _ waiting) (jobOutput, error) {
	if s.last == nil {
		return jobOutput{}, errNoSweep
	}
	tests, err := s.last.ProveChanges(ctx, request.Progress)
	refusal, refused := errors.AsType[*fix.Refusal](err)
	if err != nil && !refused {
		return jobOutput{}, err
	}
	// What try_mutant saw has now been confirmed, or has been refused.
	clear(s.caught)
	return jobOutput{Proof: &proofOutput{!refused, refusal, tests, len(s.last.Gaps())}}, nil
}
