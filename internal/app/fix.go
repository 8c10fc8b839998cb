package app

import (
	"context"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/fix"
	"github.com/naysay/naysay/internal/fix/patch"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/usage"
)

// Fix writes and proves tests for the gaps in scope. The request's patterns may also be ids of mutants.
func Fix(ctx context.Context, request session.Request, options fix.Options) (*fix.Result, error) {
	if options.Agent != nil {
		// The agent runs in a copy, so its program is found here first.
		program, err := detector.Resolve(options.Agent[0], request.Resolve("."), nil)
		if err != nil {
			return nil, usage.Errorf("the agent: %v", err).WithHint("what follows -- is the agent's command; arguments for the tests go in test_args in naysay.toml")
		}
		options.Agent = append([]string{program}, options.Agent[1:]...)
	}
	options.Describe = func(m *mutant.Mutant, source []byte) (string, string) {
		return report.Diff(m, source), report.Advice(m)
	}
	result := &fix.Result{Format: mutant.Format("fix"), Tests: []fix.Test{}, Closed: []*fix.Gap{}, Open: []*fix.Gap{}, Refused: []fix.Refusal{}}
	swept, err := takeIDs(ctx, &request, &options)
	if err == nil && (swept == nil || swept.Valid) {
		swept, err = session.Perform(ctx, "fix", request, func(ctx context.Context, sess *session.Session) error { return fix.Run(ctx, sess, options, result) })
	}
	if err != nil {
		return nil, err
	}
	result.Valid, result.Invalid, result.Sandbox, result.Seconds = swept.Valid, swept.Invalid, swept.Sandbox, swept.Timing.Seconds
	return result, nil
}

var idLike = regexp.MustCompile(`^[0-9a-fA-F]{4,12}$`)

// takeIDs moves the ids among a request's patterns to the options, and narrows the request to their files. It returns
// the listing that it needed for that, or nil if there are no ids.
func takeIDs(ctx context.Context, request *session.Request, options *fix.Options) (*mutant.Result, error) {
	isID := func(arg string) bool { return idLike.MatchString(arg) && !fspath.Exists(request.Named(arg)) }
	ids := slices.DeleteFunc(slices.Clone(request.Patterns), func(arg string) bool { return !isID(arg) })
	if len(ids) == 0 {
		return nil, nil
	}
	request.Patterns = slices.DeleteFunc(request.Patterns, isID)
	listing := *request
	listing.Ops = []string{"all"}
	listed, err := List(ctx, listing)
	if err != nil || !listed.Valid {
		return listed, err
	}
	var files, operators []string
	for _, id := range ids {
		m, err := session.ByID(listed.Mutants, id)
		if err != nil {
			return nil, err
		}
		if m.Status == mutant.Excluded {
			return nil, usage.Errorf("the mutant %s is excluded: %s", m.ID, m.Reason).WithHint("remove its exclusion first")
		}
		options.IDs, files, operators = append(options.IDs, m.ID), append(files, "./"+m.File), append(operators, mutant.Family(m.Operator))
	}
	// A declared mutant belongs to no family, and its file may be one that no pattern can name.
	if !slices.Contains(operators, mutant.DeclaredOperator) {
		request.Patterns, request.Ops = slices.Compact(slices.Sorted(slices.Values(files))), append(operators, mutant.RefusalFamily)
	}
	return listed, nil
}

// A Sweeping is a valid sweep from which an agent goes on to write tests, in the project itself.
type Sweeping struct {
	*fix.Project
	// files are the project's as they were swept, or as they were when the last change was proved.
	files *patch.Inventory
}

// SweepForTests is [Sweep], and also returns what is needed to search and to prove, if the sweep is valid.
func SweepForTests(ctx context.Context, request session.Request) (result *mutant.Result, next *Sweeping, err error) {
	result, err = session.Perform(ctx, "sweep", request, func(ctx context.Context, sess *session.Session) error {
		return sess.Sweep(ctx, func(*mutant.Result) (err error) {
			next = &Sweeping{Project: fix.NewProject(sess)}
			next.files, err = patch.Take(ctx, sess.Procs, next.Top, next.IsTest)
			return err
		})
	})
	if err != nil || !result.Valid {
		next = nil
	}
	return result, next, err
}

// FindInputs searches for inputs that show some gaps.
func (s *Sweeping) FindInputs(ctx context.Context, progress trial.Progress, gaps []*fix.Gap) error {
	return s.Session(ctx, progress, func(ctx context.Context, sess *session.Session) error { return s.Search(ctx, sess, gaps) })
}

// ProveChanges proves all that has changed in the project since the sweep, or since the last proof that passed. If
// that fails, the error is a *fix.Refusal.
func (s *Sweeping) ProveChanges(ctx context.Context, progress trial.Progress) (tests []fix.Test, err error) {
	err = s.Session(ctx, progress, func(ctx context.Context, sess *session.Session) error {
		sess.Stopwatch.Phase("proving")
		change, now, err := s.files.Changes(ctx, sess.Procs)
		if err != nil {
			return err
		}
		if tests, err = s.Prove(ctx, sess, change); err == nil {
			s.files = now
		}
		return err
	})
	return tests, err
}
