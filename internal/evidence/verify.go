package evidence

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/vac"
)

// A Verification holds the options of `naysay verify`.
type Verification struct {
	Path   string
	Strict bool
	// These options require the bundle to be a receipt.
	RequireGate     bool
	MinScore        *float64
	Signers, Source string
	Replay          int
}

// Verify verifies a bundle. A receipt's checks run cheapest first, so no test is run for a receipt that
// the wrong key has signed.
func Verify(ctx context.Context, request session.Request, v Verification) (_ *bundle.Result, err error) {
	var signers *receipt.Signers
	if v.Signers != "" {
		if signers, err = receipt.LoadSigners(request.Resolve(v.Signers)); err != nil {
			return nil, err
		}
	}
	if info, err := os.Stat(request.Resolve(v.Source)); err != nil || !info.IsDir() {
		return nil, usage.Errorf("--source: %s is not a folder", v.Source).WithHint("name a checkout of the receipt's commit")
	}
	result := bundle.NewResult("verify")
	return result, result.Verify(ctx, request.Named(v.Path), bundle.Options{Options: vac.Options{Strict: v.Strict}}, func(b bundle.Verified) (err error) {
		if signers == nil && v.Source == "" && !v.RequireGate && v.MinScore == nil {
			return nil
		}
		if err := b.NeedReceipt("each of --signers, --source, --min-score and --require-gate"); err != nil {
			return err
		}
		if signers != nil {
			if result.Receipt.Signer, err = b.Receipt.SignedBy(signers, time.Now()); err != nil {
				return err
			}
		}
		if v.RequireGate {
			if err := b.Receipt.RequireGate(); err != nil {
				return err
			}
		}
		if v.MinScore != nil {
			if err := b.Receipt.RequireScore(*v.MinScore); err != nil {
				return err
			}
		}
		if v.Source == "" {
			return nil
		}
		top, err := checkSource(ctx, &request, v, b.Receipt, result.Receipt)
		if err == nil && v.Replay > 0 {
			err = replay(ctx, request, top, b.Receipt, v.Replay, result.Receipt)
		}
		return err
	})
}

// checkSource compares a receipt with a git checkout or a plain folder, and returns the top of that tree.
func checkSource(ctx context.Context, request *session.Request, v Verification, r *receipt.Receipt, found *bundle.Receipt) (top string, err error) {
	procs := proc.NewFamily()
	defer procs.Close()
	top, own := request.Resolve(v.Source), request.Resolve(v.Path)
	var tracked, others, clues []string
	var written records
	switch w, err := (git.Checkout{Dir: top, Procs: procs}).WorkTree(ctx); {
	case err == nil && (top == w.Top || top == filepath.Join(w.Top, r.Source.Dir)):
		top, tracked, others, found.SourceCommit = w.Top, w.Tracked, w.Untracked, w.Commit
		written = findRecords(git.Checkout{Dir: top, Procs: procs}, namesFrom(top, tracked, others), r.Source)
		clues = uncommitted(ctx, request, written, w, own, v.Signers)
		if w.Commit != r.Source.Commit {
			clues = append(clues, "the checkout is not at the commit "+r.Source.Commit+"; if only the ledger or a report has changed since, fetch that commit")
		} else if len(clues) == 0 {
			clues = []string{"the commit is the same, so git may have converted line ends, or a submodule may be missing"}
		}
	case err != nil && !errors.Is(err, git.ErrNoWorkTree):
		return "", err
	default:
		clues = []string{"it is not the top of a git checkout, so every file in it counts"}
		if others, err = fspath.FilesBelow(top, func(string) bool { return false }); err != nil {
			return "", err
		}
		written = findRecords(git.Checkout{Dir: top, Procs: procs}, namesFrom(top, others), r.Source)
	}
	tree, err := receipt.ReadTree(top, append(tracked, slices.DeleteFunc(others, func(path string) bool { return isCommandFile(request, path, own, v.Signers) })...))
	if err != nil {
		return "", err
	}
	tree.Omit(r.Source.Receipt)
	// Only the receipt's commit says which records were there when it was made. Without that, it is likely to be those
	// that are tracked now, or else the ledger, or none.
	for _, then := range []func() receipt.Tree{
		func() receipt.Tree { return tree },
		func() receipt.Tree {
			return written.without(tree, func(name string) bool {
				return slices.Contains(others, filepath.Join(top, name)) && (tracked != nil || !isLedger(name))
			})
		},
		func() receipt.Tree {
			return written.asOf(ctx, r.Source.Commit, tree)
		},
	} {
		measured := then()
		if err = r.CheckSource(measured, clues); err == nil {
			found.SourceChecked = true
			found.PassedOver = slices.DeleteFunc(slices.Sorted(maps.Keys(tree)), func(name string) bool { return tree[name] == measured[name] })
			break
		}
	}
	return top, err
}
