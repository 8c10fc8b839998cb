package app

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/evidence/receipt"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/review"
	"github.com/naysay/naysay/internal/review/llm"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
	"github.com/naysay/naysay/vac"
)

// reviewing opens the project's ledger and calls work, which returns the id of the finding to show, or "" for
// all.
func reviewing(ctx context.Context, request session.Request, work func(context.Context, *session.Session, *review.Ledger, *review.Result) (string, error)) (*review.Result, error) {
	r := review.NewResult()
	outcome, err := session.Perform(ctx, "review", request, func(ctx context.Context, sess *session.Session) error {
		ledger, err := review.Open(sess.Config.Root, fspath.Relative(sess.Dir, sess.Config.Root))
		if err != nil {
			return err
		}
		if fspath.Within(filepath.Join(sess.Config.Root, review.Folder), sess.Resolve(sess.Output)) && strings.HasPrefix(filepath.Base(sess.Output), "review.") {
			return usage.Errorf("--json would replace the ledger").WithHint("give --json a file of its own")
		}
		id, err := work(ctx, sess, ledger, r)
		// After any other failure, what is in memory may not be what is on the disk.
		if err == nil || mutant.HasReason(err, mutant.BudgetSpent, mutant.ProviderFailed, mutant.Interrupted) {
			if ledger.Fill(r); id != "" {
				ledger.Focus(r, id)
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	r.Valid, r.Invalid = outcome.Valid, outcome.Invalid
	return r, nil
}

// ListFindings returns every finding in the ledger, open or not.
func ListFindings(ctx context.Context, request session.Request) (*review.Result, error) {
	return reviewing(ctx, request, func(context.Context, *session.Session, *review.Ledger, *review.Result) (string, error) {
		return "", nil
	})
}

// ShowFinding returns one finding, with its capture.
func ShowFinding(ctx context.Context, request session.Request, id string) (*review.Result, error) {
	return reviewing(ctx, request, func(_ context.Context, _ *session.Session, ledger *review.Ledger, _ *review.Result) (string, error) {
		f, err := ledger.Find(id)
		if err != nil {
			return "", err
		}
		return f.ID, nil
	})
}

// ImportFindings adds the findings in some files. If any file cannot be read, nothing is added.
func ImportFindings(ctx context.Context, request session.Request, files []string) (*review.Result, error) {
	return reviewing(ctx, request, func(ctx context.Context, sess *session.Session, ledger *review.Ledger, r *review.Result) (string, error) {
		var batches []*review.Batch
		listed := sync.OnceValues(func() ([]string, bool) { return git.Checkout{Dir: sess.Config.Root, Procs: sess.Procs}.Files(ctx) })
		for _, name := range files {
			batch, err := readBatch(ctx, sess, name, listed)
			if err != nil {
				return "", err
			}
			batches = append(batches, batch)
		}
		for _, batch := range batches {
			done, err := ledger.Import(batch)
			if err != nil {
				return "", err
			}
			r.Imported = append(r.Imported, done)
		}
		return "", nil
	})
}

// readBatch reads the findings of a file or of a receipt. listed returns the project's files, if git knows them.
func readBatch(ctx context.Context, sess *session.Session, name string, listed func() ([]string, bool)) (*review.Batch, error) {
	path := sess.Named(name)
	if _, err := os.Stat(filepath.Join(filepath.Dir(path), vac.ManifestName)); err == nil && slices.Contains(receipt.Files, filepath.Base(path)) {
		path = filepath.Dir(path)
	}
	_, isArchive := bundle.ArchiveStem(path)
	if info, err := os.Stat(path); err != nil || !info.IsDir() && !isArchive {
		text, err := report.ReadFile(path, name)
		if err != nil {
			return nil, err
		}
		return review.ReadBatch(name, text, review.ProjectSources(sess.Config.Root, sess.Resolve, listed))
	}
	var r *receipt.Receipt
	verdict := bundle.NewResult("verify")
	switch err := verdict.Verify(ctx, path, bundle.Options{}, func(b bundle.Verified) error { r = b.Receipt; return b.NeedReceipt("an import") }); {
	case err != nil:
		return nil, err
	case !verdict.Valid:
		return nil, verdict.Invalid
	case !verdict.OK:
		return nil, mutant.Invalidf(mutant.NoEvidence, "%s is not a receipt that verifies: %v", name, verdict.Reasons[0]).WithHint("`naysay verify` gives all the reasons")
	}
	// A receipt says where its sweep ran, so the import need not run there.
	ranIn := filepath.Join(sess.Config.Root, fspath.Relative(r.Source.Config, r.Source.Dir))
	text, err := json.Marshal(r.Result())
	if err != nil {
		return nil, err
	}
	return review.ReadBatch(name, text, review.ProjectSources(sess.Config.Root, func(file string) string { return sess.Resolve(filepath.Join(ranIn, file)) }, listed))
}

// MergeLedger adds what only another branch's ledger has.
func MergeLedger(ctx context.Context, request session.Request, name string) (*review.Result, error) {
	return reviewing(ctx, request, func(_ context.Context, sess *session.Session, ledger *review.Ledger, r *review.Result) (string, error) {
		text, err := report.ReadFile(sess.Named(name), name)
		if err != nil {
			return "", err
		}
		done, err := ledger.Merge(name, text)
		if err == nil {
			r.Imported = []review.Imported{done}
		}
		return "", err
	})
}

// VerifyFindings sends findings to a model: those with the ids, or else all that are due.
func VerifyFindings(ctx context.Context, request session.Request, model llm.Settings, ids []string, again bool) (*review.Result, error) {
	return reviewing(ctx, request, func(ctx context.Context, sess *session.Session, ledger *review.Ledger, r *review.Result) (string, error) {
		client, err := llm.New(model.Over(sess.Config.Model), sess.Dir, sess.Procs)
		if err != nil {
			return "", err
		}
		var only []*review.Finding
		for _, id := range ids {
			f, err := ledger.Find(id)
			if err != nil {
				return "", err
			}
			only = append(only, f)
		}
		r.Round, err = ledger.Run(ctx, client, only, again, sess.Stopwatch)
		r.Round.Calls = client.Calls
		return "", err
	})
}

// Decide records a person's decision. For an equivalent mutant it writes the exclusion. For dead code it only offers one,
// since the code is better deleted.
func Decide(ctx context.Context, request session.Request, id, word, actor, reason string) (*review.Result, error) {
	request.Ops = []string{"all"}
	return reviewing(ctx, request, func(ctx context.Context, sess *session.Session, ledger *review.Ledger, r *review.Result) (string, error) {
		f, err := ledger.Find(id)
		if err != nil {
			return "", err
		}
		d, err := ledger.Decide(f, word, actor, reason)
		if err != nil {
			return "", err
		}
		if d.Class == review.Equivalent || d.Class == review.DeadCode {
			var table *config.Exclude
			if table, r.Exclusion = exclusionFor(ctx, sess, f, strings.ReplaceAll(string(d.Class), "_", " ")+": "+d.Reason); table != nil {
				r.Exclusion = table.Table()
			}
			if table != nil && d.Class == review.Equivalent {
				if err := config.AddExclude(sess.Config.Root, "Decided in review by "+d.Actor, *table); err != nil {
					r.Exclusion = "# " + strings.Join(strings.Fields(err.Error()), " ") + "\n" + r.Exclusion
				} else {
					r.Excluded = true
				}
			}
		}
		return f.ID, nil
	})
}

// exclusionFor returns the table that would exclude a finding's mutant from the code as it is now, or else advice. It
// returns neither if the mutant is excluded already. The decision is recorded by now, so a failure here only gives
// less exact advice.
func exclusionFor(ctx context.Context, sess *session.Session, f *review.Finding, reason string) (*config.Exclude, string) {
	// A shell script is in scope only if it is named.
	if path := filepath.Join(sess.Config.Root, f.File); fspath.Exists(path) {
		sess.Asked.Patterns = []string{fspath.Relative(sess.Dir, path)}
	}
	_ = sess.Find(ctx) // if it fails early, there are no mutants
	if m, err := session.ByID(sess.Result.Mutants, f.Mutant); err == nil && m.Status == mutant.Excluded {
		return nil, ""
	} else if err == nil {
		return sess.Population.ExclusionFor(m, reason)
	}
	return nil, "# The mutant was not found in the code as it stands. If it is still at " + f.Place() + ", end that line with this comment:\n# naysay:ignore " + strings.Join(strings.Fields(reason), " ") + "\n"
}
