package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/review"
	"github.com/naysay/naysay/internal/review/llm"
)

func (in *invocation) review() *cobra.Command {
	var actor string
	command := &cobra.Command{
		Use:   "review",
		Short: "Track findings until a person decides on each",
		Long: `Review keeps findings in a ledger under .naysay, which is meant to be committed. A model
may give verdicts on them, but naysay checks each, and only a person accepts one.

By itself in a terminal, it walks through the open findings. Elsewhere it lists them.`,
		Example: `  naysay sweep --json result.json; naysay review import result.json
  naysay review run --provider openai --url http://localhost:11434/v1 --model qwen3
  naysay review --actor "$USER"`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if in.jsonPath == "" && term.IsTerminal(int(in.stdin.Fd())) {
				return in.decideInteractively(command.Context(), actor)
			}
			return in.finishReview(in.out.Findings)(app.ListFindings(command.Context(), in.request))
		},
	}
	command.Flags().StringVar(&actor, "actor", "", "decide under this `NAME`")
	command.AddCommand(in.reviewImport(), in.reviewRun(), in.reviewDecide(), in.reviewList(), &cobra.Command{
		Use: "show ID", Short: "Show one finding, with its capture and its history", Example: "  naysay review show 80f27dde", Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return in.finishReview(in.out.Finding)(app.ShowFinding(command.Context(), in.request, args[0]))
		},
	}, &cobra.Command{
		Use: "merge LEDGER", Short: "Add what only another branch's ledger has", Args: cobra.ExactArgs(1),
		Example: `  git show MERGE_HEAD:.naysay/review.jsonl > theirs.jsonl
  git checkout --ours .naysay && naysay review merge theirs.jsonl`,
		RunE: func(command *cobra.Command, args []string) error {
			return in.finishReview(in.out.ReviewSums)(app.MergeLedger(command.Context(), in.request, args[0]))
		},
	})
	return command
}

// finishReview returns a function that finishes any review command, printing with text. The exit status is
// 1 only if an import or a merge refused something or had a conflict.
func (in *invocation) finishReview(text func(*review.Result)) func(*review.Result, error) error {
	return func(r *review.Result, err error) error {
		if err != nil {
			return err
		}
		if in.outcome = "review"; r.Round != nil {
			in.outcome = "full round"
		}
		if r.Ledger != nil {
			in.err.Warn(r.Ledger.Warnings...)
		}
		in.finish(r, r.Invalid, !slices.ContainsFunc(r.Imported, func(done review.Imported) bool { return len(done.Refused)+len(done.Conflicts) > 0 }), func() {
			if r.Ledger != nil {
				text(r)
			}
		})
		return nil
	}
}

func (in *invocation) reviewImport() *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE...",
		Short: "Add the findings of a sweep, a forge, a proof or any tool's SARIF",
		Long: `Import adds one finding for each uncaught mutant, forgery or counterexample in a
result, each result in SARIF, or each finding in a file of captures. One whose
quote is not in its own capture is refused, which is exit status 1.

Run it where the tool ran. A later run of that tool closes what is gone.`,
		Example: "  naysay review import sweep.json semgrep.sarif",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return in.finishReview(in.out.ReviewSums)(app.ImportFindings(command.Context(), in.request, args))
		},
	}
}

func (in *invocation) reviewRun() *cobra.Command {
	var model llm.Settings
	var again bool
	command := &cobra.Command{
		Use:   "run [ID...] [-- COMMAND...]",
		Short: "Ask a model about each open finding",
		Long: `Run sends a model one finding and its own capture at a time, and applies the
verdicts that pass the rules. It leaves out those which this model has judged.

` + modelHelp,
		Example: `  naysay review run -- python3 verifier.py
  naysay review run --provider openai --url http://localhost:11434/v1 --model qwen3`,
		RunE: func(command *cobra.Command, args []string) error {
			ids := takeModel(command, args, &model)
			progress := in.startProgress()
			r, err := app.VerifyFindings(command.Context(), in.request, model, ids, again)
			progress.Stop()
			return in.finishReview(in.out.ReviewSums)(r, err)
		},
	}
	modelFlags(command, &model)
	command.Flags().BoolVar(&again, "again", false, "also send the findings that this model has judged")
	return command
}

func (in *invocation) reviewDecide() *cobra.Command {
	var actor, reason string
	command := &cobra.Command{
		Use:   "decide ID DECISION --actor NAME --reason TEXT",
		Short: "Record a person's decision",
		Long: `The decision is accepted, rejected or needs_review. An uncaught mutant can be
classed instead: test-gap accepts it; equivalent and dead-code reject it, and
print the exclusion to add. The first few characters of an id will do.`,
		Example: `  naysay review decide 80f27dde test-gap --actor "$USER" --reason "no test forges a signature"`,
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("decide takes an id and a decision")
			}
			return in.finishReview(in.out.Decision)(app.Decide(command.Context(), in.request, args[0], args[1], actor, reason))
		},
	}
	command.Flags().StringVar(&actor, "actor", "", "the `NAME` of who decides")
	command.Flags().StringVar(&reason, "reason", "", "why, as `TEXT`")
	return command
}

func (in *invocation) reviewList() *cobra.Command {
	var open bool
	command := &cobra.Command{
		Use: "list", Short: "List every finding, with its severity and its status", Example: "  naysay review list --open", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			r, err := app.ListFindings(command.Context(), in.request)
			if err == nil && open {
				r.Findings = slices.DeleteFunc(r.Findings, func(f *review.Finding) bool { return !f.Open })
			}
			return in.finishReview(in.out.Findings)(r, err)
		},
	}
	command.Flags().BoolVar(&open, "open", false, "list only those that wait for a person or for a test")
	return command
}
