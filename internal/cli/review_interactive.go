package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/app"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/review"
)

// decideInteractively shows each undecided finding, and records the decision of the person at the terminal.
func (in *invocation) decideInteractively(ctx context.Context, actor string) error {
	all, err := app.ListFindings(ctx, in.request)
	if err != nil || !all.Valid {
		return in.finishReview(nil)(all, err)
	}
	open, dialogue := slices.DeleteFunc(all.Findings, func(f *review.Finding) bool { return !f.NeedsDecision() }), in.out.Dialogue(in.stdin)
	for i, f := range open {
		in.out.Heading(fmt.Sprintf("Finding %d of %d", i+1, len(open)))
		if err := in.finishReview(in.out.Finding)(app.ShowFinding(ctx, in.request, f.ID)); err != nil || in.code != exitPassed {
			return err
		}
		word, more := askDecision(ctx, dialogue, f)
		if word == "" && more {
			continue
		}
		var reason string
		for more && reason == "" {
			reason, more = dialogue.Ask(ctx, "Why?")
		}
		for more && strings.TrimSpace(actor) == "" {
			actor, more = dialogue.Ask(ctx, "Your name, for the ledger?")
		}
		if !more {
			break
		}
		if err := in.finishReview(in.out.Decision)(app.Decide(ctx, in.request, f.ID, word, actor, reason)); err != nil || in.code != exitPassed {
			return err
		}
	}
	in.out.Heading("")
	return in.finishReview(in.out.ReviewSums)(app.ListFindings(context.WithoutCancel(ctx), in.request))
}

// askDecision asks for a decision. word is empty if the finding is skipped, and more is false if the user
// quits.
func askDecision(ctx context.Context, dialogue report.Dialogue, f *review.Finding) (word string, more bool) {
	question, words := "[a]ccept, [r]eject", []string{"accept", "reject"}
	if f.Mutant != "" {
		question, words = "[t]est gap, [e]quivalent, [d]ead code, [r]eject", []string{"test-gap", "equivalent", "dead-code", "reject"}
	}
	for {
		answer, more := dialogue.Ask(ctx, question+", [s]kip or [q]uit?")
		answer = strings.ReplaceAll(strings.ToLower(answer), " ", "-")
		if strings.HasPrefix("skip", answer) || strings.HasPrefix("quit", answer) {
			return "", more && strings.HasPrefix("skip", answer)
		}
		if i := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, answer) }); i >= 0 {
			return words[i], true
		}
	}
}
