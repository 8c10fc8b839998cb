package starter

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
)

// A Ratchet says how the workflow treats the gaps that the project has today.
type Ratchet struct {
	// On is set if the lock records them, so that the workflow allows them. Gaps is then their number.
	On   bool `json:"on"`
	Gaps int  `json:"gaps"`
	// Invalid says why the project could not be swept, or does not match its lock.
	Invalid *mutant.Invalid `json:"invalid,omitempty"`

	// action is what became of the lock. It is empty if there is none.
	action Action
	// wider is set if the lock has sites that the workflow does not sweep, and ignored if git ignores it.
	wider, ignored bool
}

// pinGaps records the project's gaps in the lock, if sweep is set. It never loosens a lock: it keeps one that has
// a record already, since pinning again would allow newer gaps too, and one that would lose sites.
func pinGaps(ctx context.Context, request session.Request, sweep bool) (*Ratchet, error) {
	r := &Ratchet{}
	outcome, err := session.Perform(ctx, "init", request, func(ctx context.Context, sess *session.Session) error {
		path, written := filepath.Join(sess.Config.Root, config.LockName), Created
		if fspath.Exists(path) {
			r.action, written = Kept, Replaced
		}
		if err := sess.Find(ctx); err != nil {
			return err
		}
		known, noRecord := sess.Population.Ratchet()
		lock, err := sess.Population.CheckLock(false)
		r.On, r.wider = noRecord == nil, lock != nil && lock.Compared < lock.Pinned
		if err == nil && sweep && !r.On && !r.wider {
			if err = sess.SweepAll(ctx); err == nil {
				_, _, err = sess.Population.PinUncaught()
			}
			if err == nil {
				r.action, lock = written, nil
				known, err = sess.Population.Ratchet()
				r.On = err == nil
			}
		}
		r.ignored = slices.Contains(git.Checkout{Dir: sess.Dir, Procs: sess.Procs}.Ignored(ctx), path)
		for _, m := range sess.Result.Mutants {
			if r.On && known(m.ID) && !lock.Predates(m.Operator) {
				r.Gaps++
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	r.Invalid = outcome.Invalid
	return r, nil
}

// hintedSkip matches the flag with which a hint leaves out failing tests, as quoted for a shell. It also leaves out
// those that were left out already.
var hintedSkip = regexp.MustCompile(`--skip '[^']*'(?:\\''[^']*')*`)

// afterNoScore returns the step that follows a sweep with no score. It is init and not pin, since
// the workflow must leave out the same tests as the sweep that records the gaps.
func (r *Ratchet) afterNoScore(w Workflow) Step {
	flag := hintedSkip.FindString(r.Invalid.Hint)
	if flag == "" || printable(flag) != flag {
		return Step{w.command(), "record today's gaps, once the warning is dealt with; a --skip given here goes in the workflow too"}
	}
	w.Skip = ""
	return Step{w.command() + " " + flag, "record today's gaps, and leave those tests out of the workflow too; or fix them, and drop --skip"}
}

// steps lists what is left to do about the lock.
func (r *Ratchet) steps(w Workflow) (steps []Step) {
	pin, sweep := "naysay pin --uncaught"+w.skipFlag(), "naysay sweep"+w.skipFlag()
	again := Step{w.command(), "write the workflow again, with --ratchet"}
	switch {
	case r.Invalid != nil && r.Invalid.Reason == mutant.NoMutants:
		steps = []Step{{"naysay list --ops all", noRefusal}, {pin, "record the gaps"}, again}
	case r.Invalid != nil && r.On:
		steps = []Step{{sweep + " --ratchet", "make this pass, or the workflow will fail too"}}
	case r.Invalid != nil && r.Invalid.Reason != mutant.PopulationShrank:
		steps = []Step{r.afterNoScore(w)}
	case r.Invalid != nil:
		steps = []Step{{pin, "record today's gaps, once the warning is dealt with"}, again}
	case !r.On && r.wider:
		steps = []Step{{pin, "record today's gaps; add the patterns and --ops that the lock was pinned with"}, again}
	case !r.On:
		steps = []Step{{pin, "record today's gaps"}, again}
	case r.Gaps > 0:
		steps = []Step{{sweep, "see the gaps; after closing some, run `" + pin + "`"}}
	}
	if r.ignored {
		steps = append(steps, Step{Why: "git ignores " + config.LockName + ", which the workflow needs: add it with `git add --force`"})
	}
	return steps
}
