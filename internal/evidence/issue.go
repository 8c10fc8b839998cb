// Package evidence ties receipts to a checkout: it issues one for a sweep, and checks or replays one against
// its source. The formats themselves are in the packages below it.
package evidence

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
)

// A Plan is a receipt that a sweep is to write.
type Plan struct {
	dir    string
	key    *receipt.Key
	tree   *git.WorkTree
	source receipt.Source
	files  receipt.Tree
	asked  mutant.Asked
	// naysay is the version that measured.
	naysay string
}

// PlanReceipt refuses, before any test runs, a sweep that could get no receipt.
func PlanReceipt(ctx context.Context, j *session.Session) (_ *Plan, err error) {
	if j.Quick {
		return nil, usage.Errorf("a --quick sweep gets no receipt, since its survivors are unconfirmed").WithHint("leave out --quick")
	}
	if slices.ContainsFunc(j.Asked.Patterns, filepath.IsAbs) {
		return nil, usage.Errorf("a receipt's patterns must hold in any checkout, so none can be an absolute path").
			WithHint("write them relative to the project's folder")
	}
	j.NoCache = true
	i := &Plan{dir: j.Resolve(j.Receipt), asked: j.AskedFor(), naysay: j.Version}
	if err := receipt.CheckFolder(i.dir); err != nil {
		return nil, err
	}
	if j.Key != "" {
		if i.key, err = receipt.LoadKey(j.Resolve(j.Key), j.Passphrase); err != nil {
			return nil, err
		}
	}
	i.tree, err = git.Checkout{Dir: j.Dir, Procs: j.Procs}.WorkTree(ctx)
	if errors.Is(err, git.ErrNoWorkTree) || err == nil && i.tree.Commit == "" {
		return nil, usage.Errorf("a receipt names a commit, and %s is in none", j.Dir).WithHint("commit the project to git, or sweep without --receipt")
	}
	if err != nil {
		return nil, err
	}
	top := i.tree.Top
	i.source = receipt.Source{Commit: i.tree.Commit, Dir: fspath.Relative(top, j.Dir), Config: fspath.Relative(top, j.Config.Root)}
	if fspath.Within(top, i.dir) {
		i.source.Receipt = fspath.Relative(top, i.dir)
	}
	if dirt := dirt(&j.Request, i.tree, i.dir); len(dirt) > 0 {
		return nil, usage.Errorf("a dirty tree gets no receipt: %s", strings.Join(dirt, "; ")).WithHint("commit, remove or ignore that, or sweep without --receipt")
	}
	if i.files, err = i.read(); err != nil {
		return nil, err
	}
	i.source.Root = i.files.Root()
	return i, nil
}

func (i *Plan) read() (receipt.Tree, error) {
	files, err := receipt.ReadTree(i.tree.Top, i.tree.Tracked)
	files.Omit(i.source.Receipt)
	return files, err
}

// ours reports whether a file is one that this command reads or writes, and so no part of the source.
func ours(r *session.Request, path, bundle string, others ...string) bool {
	return path == bundle || filepath.Dir(path) == bundle && slices.Contains(receipt.Files, filepath.Base(path)) ||
		slices.ContainsFunc(slices.Concat(others, r.Reports, r.Spared, []string{r.Output}), func(other string) bool { return other != "" && r.Resolve(other) == path })
}

// dirt names the first few ways in which a work tree differs from its commit.
func dirt(r *session.Request, w *git.WorkTree, bundle string, others ...string) (lines []string) {
	const most = 5
	for _, path := range w.Changed {
		if filepath.Dir(path) != bundle || !slices.Contains(receipt.Files, filepath.Base(path)) {
			lines = append(lines, fspath.Relative(w.Top, path)+" has changes, or is hidden from git status")
		}
	}
	for _, path := range w.Untracked {
		if !ours(r, path, bundle, others...) {
			lines = append(lines, fspath.Relative(w.Top, path)+" is untracked")
		}
	}
	if len(lines) > most {
		return append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return lines
}

// CheckTracked refuses a sweep of a file that no checkout of the commit would have.
func (i *Plan) CheckTracked(r *mutant.Result) error {
	if name := (&receipt.Sweep{Source: i.source, Files: r.Files}).Differs(i.files); name != "" {
		return usage.Errorf("a receipt is about a commit, and %s is in scope but not in that", name).WithHint("commit the file, or leave it out of the patterns")
	}
	return nil
}

// Issue writes the receipt of a sweep that has its score.
func (i *Plan) Issue(ctx context.Context, j *session.Session) error {
	r := j.Result
	if r.Score.Scored == 0 {
		return mutant.Invalidf(mutant.NoMutants, "this change has nothing to mutate, so a receipt would record no measurement").
			WithHint("without --receipt, such a change passes")
	}
	if now, err := i.read(); err != nil || now.Root() != i.source.Root {
		return mutant.Invalidf(mutant.SourceChanged, "a tracked file changed during the sweep, so no one tree was measured").
			WithHint("`git status` shows which; if a test writes it, leave the test out with --skip")
	}
	redact.Fields(r)
	record, issuer := receipt.Record(r, i.source, i.asked, i.naysay), cmp.Or(i.tree.Name(), filepath.Base(i.tree.Top))
	// A trial copy comes first, so that an earlier receipt is replaced only by one that verifies.
	trial, verdict := j.NewFolder(), bundle.NewResult("verify")
	err := cmp.Or(receipt.Write(trial, record, issuer, i.key), verdict.Verify(ctx, trial, bundle.Options{}, nil))
	switch {
	case err != nil:
	case !verdict.Valid:
		err = verdict.Invalid
	case !verdict.OK:
		err = verdict.Reasons[0]
	default:
		err = receipt.Write(i.dir, record, issuer, i.key)
	}
	if err != nil {
		return fmt.Errorf("the receipt was not written: %w", err)
	}
	r.Receipt = &mutant.Receipt{Path: j.Receipt, Root: i.source.Root}
	if i.key != nil {
		r.Receipt.Key = i.key.Fingerprint()
	}
	return nil
}
