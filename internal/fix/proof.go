package fix

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/fix/patch"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/usage"
)

// Prove proves a change that has already been made to the project's files. If it passes, the project's sweep is
// then that of the changed tests. If it does not, the error is a *Refusal.
func (p *Project) Prove(ctx context.Context, s *session.Session, change patch.Patch) ([]Test, error) {
	// The copy would have such a test, although the change does not.
	for _, path := range (git.Checkout{Dir: p.Top, Procs: s.Procs}).Ignored(ctx) {
		if info, err := os.Stat(path); err == nil && !info.IsDir() && info.ModTime().After(p.since) && p.opened.Role(path) == lang.Test {
			return nil, refuse(NotATest, "%s has changed, but git ignores it, so nobody else would have it", fspath.Relative(p.Dir, path))
		}
	}
	d, err := p.newDraft(ctx, s)
	if err != nil {
		return nil, err
	}
	d.base = change.Reversed()
	return d.prove(ctx, change, ByAgent)
}

// vet refuses what can be seen to be wrong with a change without running it.
func (p *Project) vet(change patch.Patch) error {
	if len(change) == 0 {
		return refuse(NoChange, "no file has changed")
	}
	if fault := change.Foreign(p.IsTest); fault != "" {
		return refuse(NotATest, "%s", fault)
	}
	if fault := change.Weakening(); fault != "" {
		return refuse(Weakened, "%s; existing tests may only gain lines", fault)
	}
	return nil
}

// A proof is the examination of one change.
type proof struct {
	*runner
	change        patch.Patch
	author        Author
	before, after record
	// was has each mutant as the last sweep judged it, by id.
	was map[string]*mutant.Mutant
}

// prove returns the tests of a change, with what each closes, and adds the change to the draft's base.
func (d *draft) prove(ctx context.Context, change patch.Patch, author Author) (tests []Test, err error) {
	defer func() {
		if refusal, ok := errors.AsType[*Refusal](err); ok {
			refusal.Author = author
		}
	}()
	if err := d.vet(change); err != nil {
		return nil, err
	}
	p := &proof{change: change, author: author, was: map[string]*mutant.Mutant{}}
	for _, m := range d.Swept.Mutants {
		p.was[m.ID] = m
	}
	if err := d.needRecord(ctx, p); err != nil {
		return nil, err
	}
	p.before = d.record
	var swept *mutant.Result
	err = d.open(ctx, change, func(ctx context.Context, s *session.Session) error {
		// The last sweep may have judged only some of the mutants, as under --diff.
		swept, s.Result.Mutants = s.Result, p.judged(s.Result.Mutants)
		return d.withRunner(ctx, s, swept.Mutants, lang.Narrowing{}, func(r *runner) (err error) {
			p.runner = r
			if p.after, err = r.record(ctx, p.before); err != nil {
				return err
			}
			added := p.addedTests()
			for _, step := range []func() error{
				func() error { return p.checkRepeatable(ctx, slices.Concat(added, p.extendedTests())) },
				p.checkGreen,
				p.checkOldTestsRun,
				func() error { return s.SweepAll(ctx) },
				p.checkStillCaught,
			} {
				if err := step(); err != nil {
					return err
				}
			}
			tests, err = p.credit(ctx, added)
			return err
		})
	})
	if err != nil {
		return nil, asRefusal(err)
	}
	for i := range tests {
		if path := fileOf(tests[i].Name, change); path != "" {
			tests[i].File = d.named(path)
		}
	}
	d.base, d.record, d.Swept = d.base.Then(change), p.after, swept
	return tests, nil
}

// judged leaves out the mutants that the last sweep did not have.
func (p *proof) judged(mutants []*mutant.Mutant) []*mutant.Mutant {
	return slices.DeleteFunc(mutants, func(m *mutant.Mutant) bool { return p.was[m.ID] == nil })
}

// needRecord runs the tests as they are without any change, unless that has been done.
func (d *draft) needRecord(ctx context.Context, p *proof) error {
	if d.record != nil {
		return nil
	}
	return d.open(ctx, nil, func(ctx context.Context, s *session.Session) error {
		return d.withRunner(ctx, s, p.judged(s.Result.Mutants), lang.Narrowing{}, func(r *runner) error {
			record, err := r.record(ctx, nil)
			if err == nil {
				d.record = record
			}
			return err
		})
	})
}

// asRefusal blames a change for a measurement that failed with it, since the same one worked without it.
func asRefusal(err error) error {
	if mistake, ok := errors.AsType[*usage.Error](err); ok {
		return refuse(Red, "%s", mistake.Message)
	}
	invalid, ok := errors.AsType[*mutant.Invalid](err)
	if !ok || mutant.HasReason(err, mutant.Interrupted, mutant.BudgetSpent, mutant.NoSandbox) {
		return err
	}
	refusal := refuse(Red, "%s", invalid.Detail)
	if refusal.Output = invalid.Output; invalid.Reason == mutant.BaselineFlaky {
		refusal.Reason = Flaky
	}
	return refusal
}

// A test is a test function of a suite, with the names of all its cases. A suite that cannot name its tests counts
// as one test, with no cases.
type test struct {
	suite trial.Suite
	name  string
	cases []string
	// fires has the mutants that it fires, and ran counts its cases that were not skipped.
	fires map[int]int
	ran   int
}

// function leaves out of a test's name the parameters that pytest adds.
func function(name string) string {
	if path, rest, ok := strings.Cut(name, "::"); ok && strings.HasSuffix(path, ".py") {
		rest, _, _ = strings.Cut(rest, "[")
		return path + "::" + rest
	}
	return name
}

// testsOf returns the tests of a recorded run, by name. The run may be nil.
func testsOf(suite trial.Suite, run *trial.Outcome) map[string]*test {
	all := map[string]*test{}
	if run == nil {
		return all
	}
	for _, one := range run.Tests {
		name := function(one.Name)
		if all[name] == nil {
			all[name] = &test{suite: suite, name: name, fires: map[int]int{}}
		}
		t := all[name]
		if t.cases = append(t.cases, one.Name); !one.Skipped {
			t.ran++
		}
		maps.Copy(t.fires, one.Hits)
	}
	return all
}

func (p *proof) addedTests() (added []*test) {
	for _, suite := range p.Suites {
		old, now := testsOf(suite, p.before[suite.Name()]), testsOf(suite, p.after[suite.Name()])
		for _, name := range slices.Sorted(maps.Keys(now)) {
			if old[name] == nil {
				added = append(added, now[name])
			}
		}
	}
	return added
}

// extendedTests returns the old tests that gain lines.
func (p *proof) extendedTests() (extended []*test) {
	openers := p.change.Enclosing()
	for _, suite := range p.Suites {
		old, now := testsOf(suite, p.before[suite.Name()]), testsOf(suite, p.after[suite.Name()])
		for _, name := range slices.Sorted(maps.Keys(now)) {
			named := regexp.MustCompile(`[ "'\x60]` + regexp.QuoteMeta(strings.TrimSpace(name[strings.LastIndexAny(name, ":.>")+1:])) + `[("'\x60]`)
			if old[name] != nil && slices.ContainsFunc(openers, named.MatchString) {
				extended = append(extended, now[name])
			}
		}
	}
	return extended
}

// checkGreen refuses a change that turns a suite red. One that the probes alone make red is left to the sweep.
func (p *proof) checkGreen() error {
	for _, suite := range p.Suites {
		before, after := p.before[suite.Name()], p.after[suite.Name()]
		if after.Red() && (before == nil || !before.Red()) {
			return redRefusal(Red, after.Witness, "fails in the whole suite, with no mutant")
		}
	}
	return nil
}

func redRefusal(reason Reason, w *mutant.Witness, how string) *Refusal {
	if w.Kind.IsLimit() {
		how += map[mutant.Failure]string{mutant.Hang: ": it hangs", mutant.Memory: ": it passes the memory limit"}[w.Kind]
	}
	refusal := refuse(reason, "%s %s", cmp.Or(w.Test, w.Suite), how)
	if refusal.Output = w.Output; w.Test != "" {
		refusal.Tests = []string{function(w.TopLevel())}
	}
	return refusal
}

// checkOldTestsRun refuses a change after which a test that used to run is gone, or is skipped.
func (p *proof) checkOldTestsRun() error {
	for _, suite := range slices.Sorted(maps.Keys(p.before)) {
		before, after := p.before[suite], p.after[suite]
		old, now := testsOf(nil, before), testsOf(nil, after)
		for _, name := range slices.Sorted(maps.Keys(old)) {
			if old[name].ran > 0 && (now[name] == nil || now[name].ran < old[name].ran) {
				return refuse(Weakened, "%s no longer runs, or not all of its cases do", name)
			}
		}
		if after == nil {
			return refuse(Weakened, "%s no longer runs", suite)
		}
		for _, name := range after.Skipped {
			top, _, _ := strings.Cut(name, "/")
			if old[top] != nil && !slices.Contains(before.Skipped, name) {
				return refuse(Weakened, "%s is now skipped", name)
			}
		}
		if after.SomeSkipped && !before.SomeSkipped {
			return refuse(Weakened, "%s now skips a test", suite)
		}
	}
	return nil
}

// checkStillCaught refuses a change after which a mutant that was caught no longer is.
func (p *proof) checkStillCaught() error {
	for _, m := range p.stage.Mutants {
		if was := p.was[m.ID]; was != nil && was.Status.For() && !m.Status.For() {
			return refuse(Weakened, "%s was caught by %s, and is now %s", m.Place(), cmp.Or(was.Witness.Test, was.Witness.Suite), m.Status)
		}
	}
	return nil
}

// fileOf returns the changed file that holds a test, or "" if that is not clear.
func fileOf(name string, change patch.Patch) string {
	last := name[strings.LastIndexAny(name, ":.>")+1:]
	for _, holds := range []func(patch.Change) bool{
		func(c patch.Change) bool {
			return strings.Contains(name, "::") && strings.HasSuffix(c.Path, name[:strings.Index(name, "::")])
		},
		func(c patch.Change) bool { return strings.Contains(string(c.New), last+"(") },
		func(c patch.Change) bool {
			return strings.Contains(string(c.New), strings.TrimSpace(last)) || len(change) == 1
		},
	} {
		if i := slices.IndexFunc(change, holds); i >= 0 {
			return change[i].Path
		}
	}
	return ""
}
