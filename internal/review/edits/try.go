package edits

import (
	"context"
	"errors"
	"slices"

	"github.com/naysay/naysay/internal/fix"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/review/adversary"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/trial"
)

// tryEdits vets the edits, builds them, asks for confirmation, and only then runs them.
func tryEdits(ctx context.Context, s *session.Session, host adversary.Host, r *adversary.Result, confirm func([]*adversary.Edit) []*adversary.Edit) error {
	host.Vet(r.Edits)
	if err := buildEdits(ctx, s, r.Remaining()); err != nil {
		return err
	}
	if remaining := r.Remaining(); len(remaining) > 0 {
		approved := confirm(remaining)
		for _, e := range remaining {
			if !slices.Contains(approved, e) {
				e.Refuse(adversary.Declined, "it was not approved")
			}
		}
		if len(approved) == 0 {
			return mutant.Invalidf(mutant.Declined, "no edit was approved, so none was run or saved").WithHint("--yes runs them without asking")
		}
	}
	for len(r.Remaining()) > 0 {
		s.Result.Mutants = mutantsOf(r.Remaining())
		if err := s.JudgeSome(ctx, s.Result.Mutants, lang.Narrowing{ToMutants: true}, nil); refuseCulprit(err, r.Remaining()) {
			for _, m := range s.Result.Mutants {
				m.Verdict = mutant.Verdict{}
			}
		} else if refuseUnloadable(r.Remaining()); err != nil {
			return err
		} else if len(r.Remaining()) > 0 {
			return findInputs(ctx, s, r.Remaining())
		}
	}
	return mutant.Invalidf(mutant.NoMutants, "no edit passed naysay's checks, so there is nothing to run").
		WithHint("run it again, with a narrower --invariant or another model")
}

// findInputs searches for an input that shows each uncaught edit to break something. Without one, it may be equivalent.
func findInputs(ctx context.Context, s *session.Session, edits []*adversary.Edit) error {
	project := fix.NewProject(s)
	gaps := project.Gaps()
	if len(gaps) == 0 {
		return nil
	}
	err := project.Search(ctx, s, gaps)
	for _, e := range edits {
		if i := slices.IndexFunc(gaps, func(g *fix.Gap) bool { return g.Mutant == e.Mutant && g.Input != nil }); i >= 0 {
			e.Evidence, e.Input = gaps[i].Input.Evidence, gaps[i].Input.Code
		}
	}
	return err
}

func mutantsOf(edits []*adversary.Edit) (mutants []*mutant.Mutant) {
	for _, e := range edits {
		mutants = append(mutants, e.Mutant)
	}
	return mutants
}

// buildEdits refuses the edits that do not build. An edit that only breaks the build of another package's
// tests is found later, in its trial.
func buildEdits(ctx context.Context, s *session.Session, edits []*adversary.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	s.Stopwatch.Phase("build")
	stage := s.Project.Stage(mutantsOf(edits), lang.Narrowing{ToMutants: true})
	defer s.Contain(stage.Template)()
	if _, err := stage.Build(ctx); err != nil {
		return err
	}
	for i, e := range edits {
		complaint, err := stage.Viable(ctx, i, trial.Plain)
		if stage.Release(i); mutant.HasReason(err, mutant.DeclaredMismatch) {
			e.Refuse(adversary.NoChange, "it changes only comments, docstrings or layout")
		} else if err != nil {
			return err
		} else if complaint != "" {
			e.Refuse(adversary.NoBuild, "%s", complaint)
		}
	}
	return nil
}

// refuseCulprit reports whether err was caused by one of the edits, and if so refuses that edit.
func refuseCulprit(err error, edits []*adversary.Edit) bool {
	invalid, ok := errors.AsType[*mutant.Invalid](err)
	i := slices.IndexFunc(edits, func(e *adversary.Edit) bool { return ok && e.Mutant.ID == invalid.Mutant })
	if i >= 0 {
		edits[i].Refuse(adversary.NoBuild, "%s\n%s", invalid.Detail, invalid.Output)
	}
	return i >= 0
}

// refuseUnloadable refuses the edits that made the code crash before any test ran. Counting them as caught
// would say nothing about the tests.
func refuseUnloadable(edits []*adversary.Edit) {
	for _, e := range edits {
		if w := e.Mutant.Witness; w != nil && w.Kind == mutant.Crash && (w.Test == "" || w.Loading) {
			e.Refuse(adversary.NoBuild, "the code does not load with it: %s", proc.Clip(w.Output, 250))
		}
	}
}
