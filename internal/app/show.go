package app

import (
	"context"
	"os"
	"path/filepath"

	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
)

// Shown is a sweep of one mutant.
type Shown struct {
	*mutant.Result
	// Output is what the tests printed in the mutant's last trial.
	Output string `json:"output" redact:""`
	// Source is the mutant's file, as it is on disk.
	Source []byte `json:"-"`
}

// Running says which mutants Show may run.
type Running int

const (
	RunAny Running = iota
	// RunIncluded refuses a mutant that is excluded.
	RunIncluded
	// RunNone leaves the mutant without a verdict.
	RunNone
)

// Show finds one mutant, and runs it alone. The id may be cut short.
func Show(ctx context.Context, request session.Request, id string, running Running) (*Shown, error) {
	shown := &Shown{}
	request.Ops, request.Workers, request.NoCache = []string{"all"}, 1, true
	result, err := session.Perform(ctx, "show", request, func(ctx context.Context, sess *session.Session) error {
		err := sess.Find(ctx)
		all := sess.Result.Mutants
		sess.Result.Mutants, sess.Result.Exclusions = all[:0:0], sess.Result.Exclusions[:0]
		if err != nil {
			return err
		}
		m, err := session.ByID(all, id)
		if err != nil {
			return err
		}
		if m.Status == mutant.Excluded && running == RunIncluded {
			return usage.Errorf("the mutant %s is excluded, and may not be safe to run: %s", m.ID, m.Reason).WithHint("a person can run it with `naysay show`")
		}
		sess.Result.Mutants = []*mutant.Mutant{m}
		if shown.Source, err = os.ReadFile(filepath.Join(sess.Dir, m.File)); err != nil || running == RunNone {
			return err
		}
		m.Verdict = mutant.Verdict{}
		return sess.JudgeSome(ctx, sess.Result.Mutants, lang.Narrowing{ToMutants: true}, func(_ int, output string) { shown.Output = output })
	})
	shown.Result = result
	return shown, err
}
