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

// A Plan holds what is needed to write a sweep's receipt. It is made before the sweep starts.
type Plan struct {
	dir     string
	key     *receipt.Key
	records records
	tree    *git.WorkTree
	source  receipt.Source
	files   receipt.Tree
	asked   mutant.Asked
	// naysay is the version that measured.
	naysay string
}

// PlanReceipt prepares a sweep's receipt. It fails before any test runs if the sweep could not get one, as
// with a dirty tree.
func PlanReceipt(ctx context.Context, sess *session.Session) (_ *Plan, err error) {
	if sess.Quick {
		return nil, usage.Errorf("a --quick sweep gets no receipt, since its survivors are unconfirmed").WithHint("leave out --quick")
	}
	if slices.ContainsFunc(sess.Asked.Patterns, filepath.IsAbs) {
		return nil, usage.Errorf("a receipt's patterns must hold in any checkout, so none can be an absolute path").
			WithHint("write them relative to the project's folder")
	}
	sess.NoCache = true
	p := &Plan{dir: sess.Resolve(sess.Receipt), asked: sess.AskedFor(), naysay: sess.Version}
	if err := receipt.CheckFolder(p.dir); err != nil {
		return nil, err
	}
	if sess.Key != "" {
		if p.key, err = receipt.LoadKey(sess.Resolve(sess.Key), sess.Passphrase); err != nil {
			return nil, err
		}
	}
	p.tree, err = git.Checkout{Dir: sess.Dir, Procs: sess.Procs}.WorkTree(ctx)
	if errors.Is(err, git.ErrNoWorkTree) || err == nil && p.tree.Commit == "" {
		return nil, usage.Errorf("a receipt names a commit, and %s is not part of one", sess.Dir).WithHint("commit the project to git, or sweep without --receipt")
	}
	if err != nil {
		return nil, err
	}
	top := p.tree.Top
	p.source = receipt.Source{Commit: p.tree.Commit, Dir: fspath.Relative(top, sess.Dir), Config: fspath.Relative(top, sess.Config.Root)}
	if fspath.Within(top, p.dir) {
		p.source.Receipt = fspath.Relative(top, p.dir)
	}
	p.records = findRecords(git.Checkout{Dir: top, Procs: sess.Procs}, namesFrom(top, p.tree.Tracked, p.tree.Untracked), p.source)
	if changes := uncommitted(ctx, &sess.Request, p.records, p.tree, p.dir); len(changes) > 0 {
		return nil, usage.Errorf("a dirty tree gets no receipt: %s", strings.Join(changes, "; ")).WithHint("commit, remove or ignore that, or sweep without --receipt")
	}
	if p.files, err = p.read(ctx); err != nil {
		return nil, err
	}
	p.source.Root = p.files.Root()
	return p, nil
}

func (p *Plan) read(ctx context.Context) (receipt.Tree, error) {
	files, err := receipt.ReadTree(p.tree.Top, p.tree.Tracked)
	files.Omit(p.source.Receipt)
	// The root must be that of a fresh clone, even if the ledger has grown since the commit.
	if len(p.tree.Changed) > 0 {
		files = p.records.asOf(ctx, p.source.Commit, files)
	}
	return files, err
}

// isCommandFile reports whether path is a file that this command itself reads or writes, such as the
// receipt or a report. Those are not part of the source.
func isCommandFile(r *session.Request, path, bundle string, others ...string) bool {
	return path == bundle || filepath.Dir(path) == bundle && slices.Contains(receipt.Files, filepath.Base(path)) ||
		slices.ContainsFunc(slices.Concat(others, r.Reports, r.OtherInputs, []string{r.Output}), func(other string) bool { return other != "" && r.Resolve(other) == path })
}

// uncommitted describes the first few ways in which a work tree differs from its commit, other than in its records.
func uncommitted(ctx context.Context, r *session.Request, own records, w *git.WorkTree, bundle string, others ...string) (lines []string) {
	const most = 5
	for _, path := range w.Changed {
		name := fspath.Relative(w.Top, path)
		if _, isRecord := own.was(ctx, w.Commit, name); !isRecord && (filepath.Dir(path) != bundle || !slices.Contains(receipt.Files, filepath.Base(path))) {
			lines = append(lines, name+" has changes, or is hidden from git status")
		}
	}
	for _, path := range w.Untracked {
		if name := fspath.Relative(w.Top, path); !isCommandFile(r, path, bundle, others...) && !slices.Contains(own.names, name) {
			lines = append(lines, name+" is untracked")
		}
	}
	if len(lines) > most {
		return append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return lines
}

// CheckTracked refuses a sweep whose scope includes a file that is not in the commit.
func (p *Plan) CheckTracked(r *mutant.Result) error {
	if name := (&receipt.Sweep{Source: p.source, Files: r.Files}).Differs(p.files); name != "" {
		return usage.Errorf("a receipt is about a commit, and %s is in scope but is not committed", name).WithHint("commit the file, or leave it out of the patterns")
	}
	return nil
}

// Issue writes the receipt of a finished, valid sweep.
func (p *Plan) Issue(ctx context.Context, sess *session.Session) error {
	r := sess.Result
	if r.Score.Scored == 0 {
		return mutant.Invalidf(mutant.NoMutants, "this change has nothing to mutate, so a receipt would record no measurement").
			WithHint("without --receipt, such a change passes")
	}
	if now, err := p.read(ctx); err != nil || now.Root() != p.source.Root {
		return mutant.Invalidf(mutant.SourceChanged, "a tracked file changed during the sweep, so no single tree was measured").
			WithHint("`git status` shows which; if a test writes it, leave the test out with --skip")
	}
	redact.Fields(r)
	record, issuer := receipt.Record(r, p.source, p.asked, p.naysay), cmp.Or(p.tree.Name(), filepath.Base(p.tree.Top))
	// Write and verify a temporary copy first, so that an earlier receipt is replaced only by one that
	// verifies.
	staging, verdict := sess.NewFolder(), bundle.NewResult("verify")
	err := cmp.Or(receipt.Write(staging, record, issuer, p.key), verdict.Verify(ctx, staging, bundle.Options{}, nil))
	switch {
	case err != nil:
	case !verdict.Valid:
		err = verdict.Invalid
	case !verdict.OK:
		err = verdict.Reasons[0]
	default:
		err = receipt.Write(p.dir, record, issuer, p.key)
	}
	if err != nil {
		return fmt.Errorf("the receipt was not written: %w", err)
	}
	r.Receipt = &mutant.Receipt{Path: sess.Receipt, Root: p.source.Root}
	if p.key != nil {
		r.Receipt.Key = p.key.Fingerprint()
	}
	return nil
}
