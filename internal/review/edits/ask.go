// Package edits asks a language model for edits that break an invariant, and runs them as mutants. Package
// adversary has the rules that they must pass first.
package edits

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/review/adversary"
	"github.com/naysay/naysay/internal/review/llm"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
)

// Options choose the model, and say what to do with its edits.
type Options struct {
	Model      llm.Settings
	Invariants []string
	// Confirm is given the edits that passed the checks, and returns those that may run.
	Confirm func([]*adversary.Edit) []*adversary.Edit
	NoSave  bool
}

// Ask has a model propose edits, runs those that pass the checks, and saves them in naysay.toml.
func Ask(ctx context.Context, request session.Request, o Options) (*adversary.Result, error) {
	r := adversary.NewResult()
	return r, runEdits(ctx, request, r, func(ctx context.Context, s *session.Session) error {
		r.Invariants = append(append(r.Invariants, o.Invariants...), s.Config.Invariants...)
		for _, declared := range s.Config.Mutants {
			r.Invariants = append(r.Invariants, declared.Invariant)
		}
		if r.Invariants = slices.Compact(slices.Sorted(slices.Values(r.Invariants))); len(r.Invariants) == 0 {
			return usage.Errorf("there is no invariant to break").WithHint(`give --invariant, or list some in naysay.toml: [adversary] invariants = ["only admins approve"]`)
		}
		client, err := llm.New(o.Model.Over(s.Config.Model), s.Dir, s.Procs)
		if err != nil {
			return err
		}
		host, err := newHost(ctx, s)
		if err == nil {
			host.Invariants, r.By = r.Invariants, client.Name()
			err = askForEdits(ctx, s, client, host.Sources, r)
		}
		if r.Calls = client.Calls; err != nil {
			return err
		}
		// Remove the API keys from the environment: code that the model wrote is about to run, and its
		// output goes into the result.
		for _, variable := range client.KeyVariables() {
			_ = os.Unsetenv(variable)
		}
		if err := tryEdits(ctx, s, host, r, o.Confirm); err != nil || o.NoSave {
			return err
		}
		var tables []config.Declared
		for _, e := range r.Remaining() {
			tables = append(tables, e.Declared())
		}
		if err = config.AddMutants(s.Config.Root, "Proposed by a model: "+r.By, tables); err == nil {
			r.Saved = fspath.Relative(s.Dir, filepath.Join(s.Config.Root, config.FileName))
		}
		return err
	})
}

// Try checks and runs a single edit, as Ask would, but saves nothing. The file's path is relative to the
// request's folder.
func Try(ctx context.Context, request session.Request, proposal adversary.Proposal) (*adversary.Result, error) {
	r := adversary.NewResult()
	return r, runEdits(ctx, request, r, func(ctx context.Context, s *session.Session) error {
		proposal.File = fspath.Relative(s.Config.Root, s.Named(proposal.File))
		r.Edits = []*adversary.Edit{{Proposal: proposal}}
		host, err := newHost(ctx, s)
		if err != nil {
			return err
		}
		return tryEdits(ctx, s, host, r, func(all []*adversary.Edit) []*adversary.Edit { return all })
	})
}

func runEdits(ctx context.Context, request session.Request, r *adversary.Result, work func(context.Context, *session.Session) error) error {
	request.NoCache = true
	outcome, err := session.Perform(ctx, "adversary", request, work)
	if err == nil {
		r.Valid, r.Invalid, r.Sandbox, r.Controls = outcome.Valid, outcome.Invalid, outcome.Sandbox, outcome.Controls
	}
	return err
}

// newHost finds the source in scope: under --diff, the files that changed.
func newHost(ctx context.Context, s *session.Session) (h adversary.Host, err error) {
	if err := s.Find(ctx); err != nil {
		return h, err
	}
	h = adversary.Host{Population: s.Population, Declared: s.Config.Mutants, IsTest: func(file string) bool {
		path := filepath.Join(s.Config.Root, file)
		return adversary.LooksLikeTest(file) || s.Project.Role(path) == lang.Test || s.Config.IsFixture(path) || slices.Contains(s.Config.Commands(path), config.Tests)
	}}
	var changes map[string]git.Change
	if s.Diff != "" {
		diff, err := git.Checkout{Dir: s.Dir, Procs: s.Procs}.Diff(ctx, s.Diff, s.NewFolder())
		if err != nil {
			return h, err
		}
		changes = session.ChangesByFile(diff, s.Result.Mutants, s.Dir)
	}
	for _, file := range s.Result.Files {
		path := filepath.Join(s.Dir, file.Path)
		source := adversary.Source{Path: fspath.Relative(s.Config.Root, path)}
		change, changed := changes[path]
		text, err := os.ReadFile(path)
		if err != nil || !utf8.Valid(text) || h.IsTest(source.Path) || !filepath.IsLocal(source.Path) || !changed && s.Diff != "" || !s.Project.Covers(path) {
			continue
		}
		for _, hunk := range change.Hunks {
			source.Changed = append(source.Changed, [2]int{hunk.NewStart, hunk.NewStart + max(hunk.NewLines-1, 0)})
		}
		if source.Text = string(text); changed && change.Old == "" {
			source.Changed = [][2]int{{1, bytes.Count(text, []byte("\n")) + 1}}
		}
		h.Sources = append(h.Sources, source)
	}
	return h, nil
}

func askForEdits(ctx context.Context, s *session.Session, client *llm.Client, sources []adversary.Source, r *adversary.Result) error {
	batches, notes := adversary.Batches(sources)
	if r.Notes = append(r.Notes, notes...); len(batches) == 0 {
		return mutant.Invalidf(mutant.NoMutants, "there is no source in scope to show the model").
			WithHint("name source files as patterns; with --diff, only those that changed are shown")
	}
	if len(batches) > client.MaxCalls {
		return usage.Errorf("the source in scope takes %d calls, and the budget is %d", len(batches), client.MaxCalls).WithHint("name fewer files, use --diff, or raise --max-calls")
	}
	s.Stopwatch.Phase("proposing")
	for i, batch := range batches {
		err := r.Ask(ctx, client, batch)
		// If the model fails partway, still try the edits that it has already proposed.
		if mutant.HasReason(err, mutant.BudgetSpent, mutant.ProviderFailed) && len(r.Edits) > 0 {
			r.Notes = append(r.Notes, "the files from "+batch[0].Path+" on were not sent: "+err.Error())
			break
		}
		if err != nil {
			return err
		}
		s.Stopwatch.Advance(float64(i+1)/float64(len(batches)), i+1, len(batches))
	}
	if len(r.Edits) == 0 {
		return mutant.Invalidf(mutant.ProviderFailed, "none of the model's replies could be used").
			WithHint("try a more capable model, or raise --max-tokens if its replies were cut short")
	}
	return nil
}
