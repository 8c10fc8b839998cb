package app

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/review"
	"github.com/naysay/naysay/internal/review/llm"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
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
		sources := review.ProjectSources(sess.Config.Root, sess.Resolve, func() ([]string, bool) { return git.Checkout{Dir: sess.Config.Root, Procs: sess.Procs}.Files(ctx) })
		for _, name := range files {
			text, err := report.ReadFile(sess.Named(name), name)
			if err != nil {
				return "", err
			}
			batch, err := review.ReadBatch(name, text, sources)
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

// Decide records a person's decision. For a mutant that no test can catch, it offers the exclusion.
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
			r.Exclusion = exclusionFor(ctx, sess, f, strings.ReplaceAll(string(d.Class), "_", " ")+": "+d.Reason)
		}
		return f.ID, nil
	})
}

// exclusionFor returns the text that would exclude a finding's mutant from the code as it is now. The decision
// is already recorded, so a failure here only gives a less exact text.
func exclusionFor(ctx context.Context, sess *session.Session, f *review.Finding, reason string) string {
	// A shell script is in scope only if it is named.
	if path := filepath.Join(sess.Config.Root, f.File); fspath.Exists(path) {
		sess.Asked.Patterns = []string{fspath.Relative(sess.Dir, path)}
	}
	_ = sess.Find(ctx) // if it fails early, there are no mutants
	if m, err := session.ByID(sess.Result.Mutants, f.Mutant); err == nil {
		return sess.Population.ExclusionFor(m, reason)
	}
	return "# The mutant was not found in the code as it stands. If it is still at " + f.Place() + ", end that line with this comment:\n# naysay:ignore " + strings.Join(strings.Fields(reason), " ") + "\n"
}
