package fix

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/fix/patch"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang/seed"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
)

// Options are what the user asks of fix, besides the scope.
type Options struct {
	// IDs, if set, are the only mutants to close.
	IDs             []string
	Write, NoSearch bool
	// Agent is the command that writes tests, or nil. It may be called Calls times, for Budget in all.
	Agent  []string
	Calls  int
	Budget time.Duration
	// Describe returns a mutant's diff, and what a test must do to catch it.
	Describe func(m *mutant.Mutant, source []byte) (diff, advice string)
}

const stoppedEarly = "the run stopped before it got here"

// A run is one use of the command.
type run struct {
	Options
	session *session.Session
	project *Project
	// draft is where changes are proved. Its base has all that have been.
	draft  *draft
	gaps   []*Gap
	result *Result
}

// Run sweeps, and closes what gaps it can. It fills in result as it goes, so that has all that was proved even
// after an error.
func Run(ctx context.Context, s *session.Session, options Options, result *Result) (err error) {
	if err := s.Find(ctx); err != nil {
		return err
	}
	if err := s.SweepAll(ctx); mutant.HasReason(err, mutant.NoTests) && options.Agent != nil {
		// With no tests there is no score, but every mutant is a gap.
		for _, m := range s.Result.Mutants {
			if m.Unjudged() {
				m.Status = mutant.Unfired
			}
		}
	} else if err != nil {
		return err
	} else {
		result.Before, result.After = scoreOf(s.Result), scoreOf(s.Result)
		result.Uncounted = mutant.UncountedIn(s.Result.Mutants)
	}
	r := &run{Options: options, session: s, project: NewProject(s), result: result}
	r.gaps = slices.DeleteFunc(r.project.Gaps(), func(g *Gap) bool { return options.IDs != nil && !slices.Contains(options.IDs, g.ID) })
	// git apply takes paths from the top of the checkout, wherever it runs.
	r.project.patchRoot = cmp.Or(git.Checkout{Dir: r.project.Top, Procs: s.Procs}.Top(ctx), r.project.Top)
	if len(r.gaps) == 0 {
		return nil
	}
	leaveOpen(r.gaps, NeverReached, stoppedEarly)
	defer func() { result.Open = r.open() }()
	if r.draft, err = r.project.newDraft(ctx, s); err != nil {
		return err
	}
	if !options.NoSearch {
		err = r.searchAndKeep(ctx)
	}
	if err == nil && options.Agent != nil && len(r.open()) > 0 {
		err = r.askAgent(ctx)
	}
	return err
}

// Gaps returns the mutants that the project's tests do not catch, worst first.
func (p *Project) Gaps() (gaps []*Gap) {
	for _, m := range mutant.WorstFirst(p.Swept.Mutants) {
		if m.Status.Against() {
			gaps = append(gaps, newGap(m))
		}
	}
	return gaps
}

func scoreOf(swept *mutant.Result) *mutant.Score {
	score := &mutant.Score{}
	for _, m := range swept.Mutants {
		score.Add(m.Status)
	}
	return score
}

func (r *run) isClosed(g *Gap) bool { return slices.Contains(r.result.Closed, g) }

func (r *run) open() []*Gap { return slices.DeleteFunc(slices.Clone(r.gaps), r.isClosed) }

func leaveOpen(gaps []*Gap, reason Reason, detail string) {
	for _, g := range gaps {
		g.Reason, g.Detail = reason, detail
	}
}

// keep proves a change and, if it passes, adds it to the result and to the project.
func (r *run) keep(ctx context.Context, change patch.Patch, author Author) error {
	r.session.Stopwatch.Phase("proving")
	tests, err := r.draft.prove(ctx, change, author)
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		r.result.Refused = append(r.result.Refused, *refusal)
	}
	if err != nil {
		return err
	}
	result := r.result
	result.Patch, result.After = r.draft.base.Unified(r.project.inPatch), scoreOf(r.project.Swept)
	for _, t := range tests {
		// A test may have been extended.
		if i := slices.IndexFunc(result.Tests, func(old Test) bool { return old.Name == t.Name && old.File == t.File }); i >= 0 {
			result.Tests[i].Closes = append(result.Tests[i].Closes, t.Closes...)
		} else {
			result.Tests = append(result.Tests, t)
		}
	}
	now := map[string]*mutant.Mutant{}
	for _, m := range r.project.Swept.Mutants {
		now[m.ID] = m
	}
	for _, g := range r.open() {
		if g.Mutant = cmp.Or(now[g.ID], g.Mutant); g.Mutant.Status.For() {
			g.Reason, g.Detail, result.Closed = "", "", append(result.Closed, g)
		}
	}
	if r.Write {
		err = change.Write(r.project.Top)
		result.Written = err == nil
	}
	return err
}

// proofsPerSearch is how often the tests of a search are offered, each time without those that were at fault.
const proofsPerSearch = 5

// searchAndKeep searches for inputs, writes their tests, and keeps those that pass the proof.
func (r *run) searchAndKeep(ctx context.Context) error {
	searches, err := r.draft.search(ctx, r.session, r.gaps)
	for _, s := range searches {
		groups, gaps := s.groups()
		// If the shorter tests do not build or start, the longer ones are still worth having.
		if s.trim(ctx, groups, gaps) != nil && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		for _, group := range groups {
			group.RenameExpected()
		}
		for try := 0; try < proofsPerSearch && len(groups) > 0 && err == nil; try++ {
			groups, err = r.offer(ctx, s.writer, groups, gaps)
		}
	}
	return err
}

// offer writes and proves some groups. If that fails, it returns the groups that are worth another try.
func (r *run) offer(ctx context.Context, w seed.Writer, groups []*seed.Group, gaps map[*seed.Group][]*Gap) ([]*seed.Group, error) {
	files, err := w.Tests(groups)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	for _, group := range groups {
		leaveOpen(gaps[group], NeverReached, stoppedEarly)
	}
	err = r.keep(ctx, r.project.change(files), BySearch)
	if stops(err) {
		return nil, err
	}
	refusal, refused := errors.AsType[*Refusal](err)
	if !refused {
		refusal = refuse(StillMissed, "the test for this input does not catch it")
	}
	var again []*seed.Group
	for _, group := range groups {
		leaveOpen(slices.DeleteFunc(slices.Clone(gaps[group]), r.isClosed), refusal.Reason, "its test was not kept: "+refusal.Detail)
		atFault := slices.ContainsFunc(group.Names, func(name string) bool {
			return slices.ContainsFunc(refusal.Tests, func(test string) bool { return strings.HasSuffix(test, name) })
		})
		// The cases of a group may disturb each other, and do well each with a set-up of its own.
		if !atFault || group.Share {
			again, group.Share = append(again, group), group.Share && !atFault
		}
	}
	if len(refusal.Tests) == 0 {
		return nil, nil
	}
	return again, nil
}
