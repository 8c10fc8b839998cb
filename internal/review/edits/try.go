package edits

import (
	"context"
	"errors"
	"slices"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/review/adversary"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/trial"
)

// tryEdits runs no edit before it has been vetted, built and confirmed.
func tryEdits(ctx context.Context, j *session.Session, host adversary.Host, r *adversary.Result, confirm func([]*adversary.Edit) []*adversary.Edit) error {
	host.Vet(r.Edits)
	if err := buildEdits(ctx, j, r.Standing()); err != nil {
		return err
	}
	if standing := r.Standing(); len(standing) > 0 {
		approved := confirm(standing)
		for _, e := range standing {
			if !slices.Contains(approved, e) {
				e.Refuse(adversary.Declined, "it was not approved")
			}
		}
		if len(approved) == 0 {
			return mutant.Invalidf(mutant.Declined, "no edit was approved, so none was run or saved").WithHint("--yes runs them without asking")
		}
	}
	for len(r.Standing()) > 0 {
		j.Result.Mutants = mutantsOf(r.Standing())
		if err := j.JudgeSome(ctx, j.Result.Mutants, lang.Narrowing{ToMutants: true}, nil); refuseCulprit(err, r.Standing()) {
			for _, m := range j.Result.Mutants {
				m.Verdict = mutant.Verdict{}
			}
		} else if refuseUnloadable(r.Standing()); err != nil || len(r.Standing()) > 0 {
			return err
		}
	}
	return mutant.Invalidf(mutant.NoMutants, "no edit passed the host's checks, so there is nothing to run").
		WithHint("run it again, with a narrower --invariant or another model")
}

func mutantsOf(edits []*adversary.Edit) (mutants []*mutant.Mutant) {
	for _, e := range edits {
		mutants = append(mutants, e.Mutant)
	}
	return mutants
}

// buildEdits refuses those that do not build. That another package's tests do not build with one shows only in its trial.
func buildEdits(ctx context.Context, j *session.Session, edits []*adversary.Edit) error {
	if len(edits) == 0 {
		return nil
	}
	j.Stopwatch.Phase("build")
	stage := j.Project.Stage(mutantsOf(edits), lang.Narrowing{ToMutants: true})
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

// refuseCulprit reports whether err is one edit's fault, and if so refuses that.
func refuseCulprit(err error, edits []*adversary.Edit) bool {
	invalid, ok := errors.AsType[*mutant.Invalid](err)
	i := slices.IndexFunc(edits, func(e *adversary.Edit) bool { return ok && e.Mutant.ID == invalid.Mutant })
	if i >= 0 {
		edits[i].Refuse(adversary.NoBuild, "%s\n%s", invalid.Detail, invalid.Output)
	}
	return i >= 0
}

// refuseUnloadable refuses the edits with which the code crashed before any test ran. To catch those is no merit.
func refuseUnloadable(edits []*adversary.Edit) {
	for _, e := range edits {
		if w := e.Mutant.Witness; w != nil && w.Kind == mutant.Crash && (w.Test == "" || w.Loading) {
			e.Refuse(adversary.NoBuild, "the code does not load with it: %s", proc.Clip(w.Output, 250))
		}
	}
}
