package fix

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/fix/patch"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/proc"
)

const (
	// checksPerBrief is how many checks an agent gets at a time, and triesPerBrief how often it is called for them.
	checksPerBrief, triesPerBrief = 4, 3
	// failuresInARow is how often the agent's command may fail before it is taken to be broken.
	failuresInARow = 2
	outputKept     = 1 << 10
)

// An agent is the user's command, at work in a copy of its own.
type agent struct {
	*run
	copy *draft
	// calls and time are what is left of the budget.
	calls    int
	time     time.Duration
	failures int
}

// askAgent gives the open gaps to the agent, worst first.
func (r *run) askAgent(ctx context.Context) (err error) {
	a := &agent{run: r, calls: r.Calls, time: r.Budget}
	if a.copy, err = r.project.newDraft(ctx, r.session); err != nil {
		return err
	}
	for waiting := r.open(); len(waiting) > 0; waiting = slices.DeleteFunc(waiting, r.isClosed) {
		var some []*Gap
		some, waiting = related(waiting)
		if err := a.work(ctx, some); err != nil {
			return err
		}
	}
	return nil
}

// related takes the worst check from some gaps, with a few more from the same function or, failing that, file.
func related(gaps []*Gap) (some, rest []*Gap) {
	var mutants []*mutant.Mutant
	for _, g := range gaps {
		mutants = append(mutants, g.Mutant)
	}
	checks := mutant.Checks(mutants)
	worst := checks[0][0]
	checks = slices.DeleteFunc(checks, func(check []*mutant.Mutant) bool { return check[0].File != worst.File })
	elsewhere := func(check []*mutant.Mutant) int {
		if check[0].Function == worst.Function {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(checks, func(a, b []*mutant.Mutant) int { return elsewhere(a) - elsewhere(b) })
	taken := slices.Concat(checks[:min(len(checks), checksPerBrief)]...)
	for _, g := range gaps {
		if slices.Contains(taken, g.Mutant) {
			some = append(some, g)
		} else {
			rest = append(rest, g)
		}
	}
	return some, rest
}

// work has the agent try some gaps until they are closed, it gives up, or its tries are used up.
func (a *agent) work(ctx context.Context, gaps []*Gap) (err error) {
	var start *patch.Inventory
	var refused *Refusal
	for try := 0; try < triesPerBrief && len(gaps) > 0; try++ {
		if stop := a.mustStop(); stop != nil {
			if try == 0 {
				leaveOpen(gaps, stop.Reason, stop.Detail)
			}
			return nil
		}
		// After a refusal the copy keeps the agent's files, for it to correct.
		if refused == nil {
			if start, err = a.prepare(ctx); err != nil {
				return err
			}
		}
		change, err := a.call(ctx, start, a.brief(gaps, refused))
		if err == nil {
			err = a.keep(ctx, change, ByAgent)
		}
		if stops(err) {
			return err
		}
		if refused, _ = errors.AsType[*Refusal](err); refused == nil {
			gaps = slices.DeleteFunc(gaps, a.isClosed)
			leaveOpen(gaps, StillMissed, "the agent's tests closed other gaps, but not this one")
			continue
		}
		gaveUp := slices.Contains([]Reason{NoChange, AgentFailed, BudgetSpent}, refused.Reason)
		// An agent that withdraws a refused test leaves that refusal as the better explanation.
		if try == 0 || refused.Reason != NoChange {
			leaveOpen(gaps, refused.Reason, refused.Detail)
		}
		if gaveUp {
			break
		}
	}
	return nil
}

func (a *agent) mustStop() *Refusal {
	switch {
	case a.failures >= failuresInARow:
		return refuse(AgentFailed, "the agent was not asked, since it had failed %d times in a row", a.failures)
	case a.calls <= 0:
		return refuse(BudgetSpent, "the agent's calls were used up; --calls allows more")
	case a.time <= 0:
		return refuse(BudgetSpent, "the agent's time was used up; --budget allows more")
	}
	return nil
}

// prepare gives the agent's copy all that has been proved, and nothing else.
func (a *agent) prepare(ctx context.Context) (*patch.Inventory, error) {
	a.copy.base = a.draft.base
	if err := a.copy.reset(nil); err != nil {
		return nil, err
	}
	// The agent is not in the sandbox, so it could write through a link. It gets a copy of a file, and no folder.
	for _, link := range a.copy.outward {
		err := a.copy.in.Remove(a.copy.inCopy(link))
		if info, missing := os.Stat(link); err == nil && missing == nil && info.Mode().IsRegular() {
			err = a.copy.in.CopyFile(link, a.copy.inCopy(link))
		}
		if err != nil {
			return nil, err
		}
	}
	return patch.Take(ctx, a.session.Procs, a.copy.mirror.Root, a.project.IsTest)
}

// call runs the agent once, and returns all that it has changed since start.
func (a *agent) call(ctx context.Context, start *patch.Inventory, brief string) (patch.Patch, error) {
	a.session.Stopwatch.Phase("agent")
	input := filepath.Join(a.session.NewFolder(), "brief.md")
	if err := a.session.Temp.WriteFile(input, []byte(brief), 0o600); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(ctx, a.time)
	defer cancel()
	// Its own family, so that nothing that it started goes on writing during the proof.
	family, output, began := proc.NewFamily(), &proc.Capture{Keep: outputKept}, time.Now()
	dir := a.copy.inCopy(a.project.Dir)
	ended, err := family.Run(limited, proc.Command{Args: a.Agent, Dir: dir, Env: []string{"PWD=" + dir}, Input: input, Output: output, Limits: proc.Limits{Unmeasured: true}})
	family.Close()
	a.calls, a.time = a.calls-1, a.time-time.Since(began)
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case limited.Err() != nil:
		return nil, refuse(BudgetSpent, "the agent was stopped when its time was used up; --budget allows more")
	case err != nil:
		return nil, err
	}
	change, _, err := start.Changes(ctx, a.session.Procs)
	for i, c := range change {
		behind := func(link string) bool { return fspath.Within(link, filepath.Join(a.project.Top, c.Path)) }
		change[i].Special = c.Special || slices.ContainsFunc(a.copy.outward, behind)
	}
	said := strings.TrimSpace(output.String())
	if said != "" {
		said = "; it said: " + said
	}
	if a.failures++; len(change) > 0 || ended.Code == 0 {
		a.failures = 0
	}
	switch {
	case err != nil || len(change) > 0:
		return change, err
	case ended.Code != 0:
		return nil, refuse(AgentFailed, "the agent ended with %s, and changed nothing%s", ended.State, said)
	}
	return nil, refuse(NoChange, "the agent changed nothing%s", said)
}
