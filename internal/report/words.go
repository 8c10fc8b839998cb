package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
)

// This file has the sentences that all formats share. They are plain text, already escaped with safe.

func plain(write func(*Terminal)) string {
	var text strings.Builder
	write(NewTerminal(&text))
	return strings.TrimSpace(text.String())
}

// Advice says what a mutant's verdict means, and what to do about it.
func Advice(m *mutant.Mutant) string { return plain(func(t *Terminal) { t.explain("", m) }) }

// gapTitle says what is wrong with an uncaught mutant. It contains no text from the user, so needs no
// escaping.
func gapTitle(m *mutant.Mutant) string {
	switch {
	case m.Lost != nil:
		return "This change stops the tests from catching this edit"
	case m.Invariant != "":
		return "No test guards this invariant"
	case m.Status == mutant.Flaky:
		return "No test catches this edit every time"
	case m.IsRefusal():
		return "No test would miss this refusal"
	}
	return "No test notices this edit"
}

// gapDetail returns the edit on one line, followed by the advice.
func gapDetail(m *mutant.Mutant) string {
	lines := []string{safe(edit(m, codeWidth)), Advice(m)}
	if m.Invariant != "" {
		lines = append(lines, "the invariant: "+safe(m.Invariant))
	} else if why := whyItMatters(m); why != "" {
		lines = append(lines, safe(why))
	}
	return strings.Join(lines, "\n")
}

// outcome sums up a sweep in one line.
func outcome(r *mutant.Result) string {
	if r.Sandbox.IsOff() {
		return scoreOutcome(r) + "; " + sandboxOff
	}
	return scoreOutcome(r)
}

func scoreOutcome(r *mutant.Result) string {
	if !r.Valid {
		return fmt.Sprintf("INVALID, no score (%s): %s", safe(string(r.Invalid.Reason)), safe(brief(r.Invalid.Detail, 1000)))
	}
	gate := map[bool]string{true: "passed", false: "failed"}[r.Gate.Passed]
	switch {
	case r.Shard != nil:
		return shardOutcome(r)
	case r.Score.Scored == 0:
		return "passed: 0/0, this change has nothing to mutate" + notCounted(r)
	}
	text := fmt.Sprintf("%s: %s, with a minimum of %s", gate, fraction(*r.Score), mutant.Percent(r.Gate.MinScore)) + notCounted(r)
	if gated := r.Gate.Ratchet; gated != nil {
		text += fmt.Sprintf("; the lock knows %d as uncaught", r.Score.Scored-gated.Scored)
	}
	for _, floor := range r.Gate.Floors {
		if !floor.Passed {
			text += fmt.Sprintf("; %s is below its floor of %s", safe(floor.Path), mutant.Percent(floor.MinScore))
		}
	}
	for _, u := range r.Scope.Unread {
		text += fmt.Sprintf("; the guards of %s are not counted", safe(brief(u.Framework, 100)))
	}
	for _, name := range r.Gate.Unguarded {
		text += fmt.Sprintf("; the invariant %q is not guarded", brief(name, 200))
	}
	return text
}

// uncounted says what a score leaves out, as in "2 excluded and 1 unviable". It is empty if that is nothing.
func uncounted(u mutant.Uncounted) string {
	var parts []string
	if u.Excluded > 0 {
		parts = append(parts, fmt.Sprintf("%d excluded", u.Excluded))
	}
	if u.Unviable > 0 {
		parts = append(parts, fmt.Sprintf("%d unviable", u.Unviable))
	}
	return strings.Join(parts, " and ")
}

// notCounting returns the clause that follows every score, so that 100% cannot hide exclusions.
func notCounting(what string) string {
	if what == "" {
		return ""
	}
	return "; not counting " + what
}

func notCounted(r *mutant.Result) string {
	return notCounting(uncounted(mutant.UncountedIn(r.Mutants)))
}

// shardOutcome sums up a shard. It never says "passed": one shard can prove that the whole sweep fails,
// but not that it passes.
func shardOutcome(r *mutant.Result) string {
	rest := "the merge judges the gate"
	if !r.Gate.Passed {
		rest = "the gate fails, whatever the other shards find"
	}
	return fmt.Sprintf("shard %d of %d alone: %d/%d caught; %s", r.Shard.Index, r.Shard.Count, r.Score.Caught, r.Score.Scored, rest) + notCounted(r)
}

// problemText explains in full why a run is invalid.
func problemText(r *mutant.Result) string {
	return plain(func(t *Terminal) {
		t.Invalid("score", r.Invalid)
		t.Sandbox(r.Sandbox)
	})
}

// safeLines applies safe to each line of text.
func safeLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = safe(line)
	}
	return strings.Join(lines, "\n")
}

// uncaught returns the mutants that count against the gate.
func uncaught(r *mutant.Result) (found []*mutant.Mutant) {
	for _, m := range r.Mutants {
		if m.Status.Against() && !m.Known {
			found = append(found, m)
		}
	}
	return found
}

// reported returns the uncaught mutants that a reader must hear of, worst first. Besides those that count against
// the gate, they are those that the ratchet allows only because their operator is newer than the lock.
func reported(r *mutant.Result) []*mutant.Mutant {
	return slices.DeleteFunc(mutant.WorstFirst(r.Mutants), func(m *mutant.Mutant) bool {
		return !m.Status.Against() || m.Known && !r.Scope.Lock.Predates(m.Operator)
	})
}
