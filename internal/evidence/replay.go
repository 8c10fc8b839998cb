package evidence

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/vac"
)

// replay finds a receipt's mutants again in the source at top, and runs n of them. The receipt is
// untrusted, so it supplies only the scope. The edits, commands and limits all come from the source.
func replay(ctx context.Context, user session.Request, top string, r *receipt.Receipt, n int, found *bundle.Receipt) (err error) {
	request := session.Request{
		Dir: user.Resolve(filepath.Join(top, r.Source.Dir)), Patterns: r.Asked.Patterns, Ops: r.Asked.Ops, Language: r.Asked.Language, Skip: r.Asked.Skip,
		Ratchet: r.Asked.Ratchet, Unpinned: r.Scope.Unpinned, FirstOperators: r.IsOlderThanOperators(), NoCache: true,
		NoSandbox: user.NoSandbox, Workers: user.Workers, Timeout: user.Timeout, MaxMemory: user.MaxMemory, Progress: user.Progress, Version: user.Version,
	}
	if !fspath.Within(top, request.Dir) {
		return vac.Reason{Name: receipt.Malformed, Path: receipt.SweepFile, Detail: "/source/dir leads out of the source by a link"}
	}
	if err := r.CheckPatterns(); err != nil {
		return err
	}
	if request.TestArgs, err = r.TestArgs(user.TestArgs); err != nil {
		return err
	}
	if r.Scope.Diff != nil {
		request.Diff = r.Scope.Diff.Base
	}
	var refusal error
	result, err := session.Perform(ctx, "verify", request, func(ctx context.Context, sess *session.Session) error {
		rerun, err := rerunSome(ctx, sess, top, r, n)
		if _, refused := errors.AsType[vac.Reason](err); refused {
			refusal = err
		}
		for _, m := range rerun {
			found.Replayed = append(found.Replayed, m.ID)
		}
		return err
	})
	if mistake, ok := errors.AsType[*usage.Error](err); ok {
		// The bad option came from the receipt, so this is not the user's usage error.
		return mutant.Invalidf(mutant.ToolFailed, "the receipt's sweep cannot be made again: %s", mistake.Message).WithHint("%s", mistake.Hint)
	}
	found.FirstOperators = request.FirstOperators
	if found.ReplaySandbox = result.Sandbox; refusal == nil && !result.Valid {
		return result.Invalid
	}
	return refusal
}

func rerunSome(ctx context.Context, sess *session.Session, top string, r *receipt.Receipt, n int) (rerun []*mutant.Mutant, err error) {
	known, err := sess.FindPinned(ctx)
	if err != nil {
		return nil, err
	}
	// A --diff sweep must be rerun in full, since only trials show which mutants the change has lost.
	if sess.Diff != "" {
		if err := sess.SweepChange(ctx); err != nil {
			return nil, err
		}
		n = len(sess.Result.Mutants)
	}
	if err := r.CheckPopulation(sess.Result, known, sess.Gate().Floors, fspath.Relative(top, sess.Config.Root)); err != nil {
		if r.Naysay != sess.Version && !slices.Equal(sess.Result.Scope.Operators, r.Scope.Operators) {
			return nil, mutant.Invalidf(mutant.ToolFailed, "the mutants differ, but so do the operators of the two versions: %v", err).
				WithHint("replay with the version of naysay that made the receipt, %s", r.Naysay)
		}
		return nil, err
	}
	if rerun = r.Choose(sess.Result.Mutants, n); sess.Diff == "" {
		if err := sess.JudgeSome(ctx, rerun, lang.Narrowing{ToMutants: len(rerun) < r.Score.Scored}, nil); err != nil {
			return nil, err
		}
	}
	return rerun, r.CheckVerdicts(rerun)
}
