package receipt

import (
	"crypto/rand"
	mathrand "math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/redact"
	"github.com/naysay/naysay/internal/usage"
)

// An edit is the change that a mutant makes, without its id.
type edit struct {
	file, original, replacement, operator string
	start, end                            int
}

func editOf(m *mutant.Mutant) edit {
	// Replace invalid UTF-8, as a round trip through JSON does.
	stored := func(text string) string { return string([]rune(text)) }
	return edit{stored(m.File), stored(m.Original), stored(m.Replacement), m.Operator, m.Start, m.End}
}

// harmless matches test arguments that only select or configure the source's own tests, and cannot name a
// program to run.
var harmless = regexp.MustCompile(`^(?: (?:-short|-race|-v|-q|-x|-(?:count|p|parallel)[= ]\d+|-tags[= ]\w[\w,.]*))*$`)

// TestArgs returns the test arguments for a replay. A receipt's arguments could name a program to run,
// such as -exec. Unless they are harmless, the user must confirm them by giving the same ones.
func (r *Receipt) TestArgs(given []string) ([]string, error) {
	args := r.Asked.TestArgs
	spaced := slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, " ") })
	// Compare after redaction: secrets were removed from the receipt, and the user supplies them again.
	if slices.Equal(redact.List(args), redact.List(given)) {
		return given, nil
	}
	if len(given) == 0 && !spaced && harmless.MatchString(" "+strings.Join(args, " ")) {
		return args, nil
	}
	if len(args) == 0 {
		return nil, usage.Errorf("the receipt's sweep gave its tests no arguments, so a replay can give none").WithHint("leave out what follows --")
	}
	return nil, usage.Errorf("the receipt's sweep gave its tests arguments, and a replay uses those only if you confirm them").
		WithHint("if you have read and trust them, end the command with: -- %s", Quote(args))
}

// CheckPatterns refuses a pattern that leads outside the source, or that could be read as a flag.
func (r *Receipt) CheckPatterns() error {
	for _, pattern := range r.Asked.Patterns {
		if from := path.Join(r.Source.Dir, pattern); strings.HasPrefix(pattern, "-") || path.IsAbs(pattern) || from == ".." || strings.HasPrefix(from, "../") {
			return refusal(Malformed, SweepFile, "the pattern %q does not name a part of the source", pattern)
		}
	}
	return nil
}

// CheckPopulation refuses a receipt whose mutants, exclusions, scope or floors differ from those found in
// the source. The mutants in found need no status, except for the excluded ones. known reports whether the
// lock records a mutant as uncaught.
func (r *Receipt) CheckPopulation(found *mutant.Result, known func(id string) bool, floors []mutant.Floor, configDir string) error {
	if len(floors) > 0 && configDir != r.Source.Config {
		return refusal(PopulationMismatch, SweepFile, "its floors start at %s, but the source's config is in %s", r.Source.Config, configDir)
	}
	note := ""
	if found.Scope.OS != r.Scope.OS || found.Scope.Arch != r.Scope.Arch {
		note = "; the sweep ran on " + r.Scope.OS + "/" + r.Scope.Arch + ", where other files may be built"
	}
	rows := r.byID()
	for _, m := range found.Mutants {
		switch row := rows[m.ID]; {
		case row == nil:
			return refusal(PopulationMismatch, SweepFile, "it leaves out the mutant %s at %s%s", m.ID, m.Place(), note)
		case editOf(&row.Mutant) != editOf(m) || row.Line != m.Line || row.Col != m.Col:
			return refusal(PopulationMismatch, SweepFile, "its mutant %s is not the edit that is found at %s", m.ID, m.Place())
		case (row.Status == mutant.Excluded) != (m.Status == mutant.Excluded):
			return refusal(PopulationMismatch, SweepFile, "it and the source disagree on whether the mutant %s at %s is excluded", m.ID, m.Place())
		case row.Known && !known(m.ID):
			return refusal(PopulationMismatch, SweepFile, "it keeps the mutant %s at %s out of the gate, but naysay.lock does not know it as uncaught", m.ID, m.Place())
		}
		delete(rows, m.ID)
	}
	for _, row := range r.Mutants {
		if rows[row.ID] != nil {
			return refusal(PopulationMismatch, SweepFile, "its mutant %s at %s is not found in the source%s", row.ID, row.Place(), note)
		}
	}
	terms := func(s mutant.Scope, files []mutant.File, exclusions []mutant.Exclusion, floors []mutant.Floor) any {
		gate := map[string]float64{}
		for _, floor := range floors {
			gate[floor.Path] = floor.MinScore
		}
		return decodeAny(encode(map[string]any{
			"scope": map[string]any{"patterns": s.Patterns, "test_args": redact.List(s.TestArgs), "skip": s.Skip},
			"files": files, "exclusions": exclusions, "gate": map[string]any{"floors": gate},
		}))
	}
	if place, differ := difference(terms(r.Scope, r.Files, r.Exclusions, r.Gate.Floors), terms(found.Scope, found.Files, found.Exclusions, floors)); differ {
		return refusal(PopulationMismatch, SweepFile, "%s is not what the source gives%s", place, note)
	}
	return nil
}

func (r *Receipt) byID() map[string]*Row {
	rows := map[string]*Row{}
	for i := range r.Mutants {
		rows[r.Mutants[i].ID] = &r.Mutants[i]
	}
	return rows
}

// Choose picks up to n mutants to replay, at random so that the issuer cannot predict them. It prefers
// those that the receipt does not count against the score, since a forger gains only by lying about those.
func (r *Receipt) Choose(found []*mutant.Mutant, n int) []*mutant.Mutant {
	var seed [32]byte
	rand.Read(seed[:])
	rows := r.byID()
	chosen := slices.DeleteFunc(slices.Clone(found), func(m *mutant.Mutant) bool { return m.Status == mutant.Excluded })
	mathrand.New(mathrand.NewChaCha8(seed)).Shuffle(len(chosen), func(a, b int) { chosen[a], chosen[b] = chosen[b], chosen[a] })
	rank := func(m *mutant.Mutant) int { return rows[m.ID].Scored - rows[m.ID].Caught }
	slices.SortStableFunc(chosen, func(a, b *mutant.Mutant) int { return rank(a) - rank(b) })
	return slices.SortedStableFunc(slices.Values(chosen[:min(n, len(chosen))]), mutant.Compare)
}

// CheckVerdicts refuses a receipt if a rerun mutant now counts differently in the score.
func (r *Receipt) CheckVerdicts(rerun []*mutant.Mutant) error {
	rows := r.byID()
	for _, m := range rerun {
		// A flaky mutant may go either way, and already counts against the score.
		if row, now := rows[m.ID], rowOf(m); row.Status != mutant.Flaky && (now.Caught != row.Caught || now.Scored != row.Scored) {
			return refusal(ReplayMismatch, SweepFile, "it has the mutant %s at %s as %s, but when run again that is %s", m.ID, m.Place(), row.Status, m.Status)
		}
	}
	return nil
}

// IsOlderThanOperators reports whether the receipt is of the first release, which had neither a sandbox nor the
// later operators.
func (r *Receipt) IsOlderThanOperators() bool {
	return r.Sandbox == nil && !slices.ContainsFunc(r.Scope.Operators, func(o mutant.Operator) bool { return mutant.IsLater(o.Name) })
}
