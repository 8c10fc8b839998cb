package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/plural"
)

// A pageSweep is the page's data for a sweep. For an invalid run it has no gate, invariants or detectors,
// since their totals would amount to a score.
type pageSweep struct {
	Gate       *mutant.Gate       `json:"gate,omitzero"`
	Invariants []mutant.Invariant `json:"invariants"`
	Detectors  []mutant.Detector  `json:"detectors"`
	Exclusions []mutant.Exclusion `json:"exclusions"`
	// Operators has the help text of each operator in use, keyed by "LANGUAGE NAME".
	Operators map[string]string `json:"operators"`
	// Tests names each test that fired a survivor. Many sites share a test, so they refer to it by its index.
	Tests []string `json:"tests"`
}

// A pageDetail is what a mutant's card shows.
type pageDetail struct {
	Title        string          `json:"title,omitzero"`
	Advice       string          `json:"advice"`
	Show         string          `json:"show"`
	Col          int             `json:"col"`
	Language     string          `json:"language,omitzero"`
	Replacement  string          `json:"replacement"`
	Witness      *mutant.Witness `json:"witness,omitzero"`
	Lost         *mutant.Witness `json:"lost,omitzero"`
	FiredByCount int             `json:"firedByCount,omitzero"`
	MaskedBy     *mutant.Ref     `json:"maskedBy,omitzero"`
}

func (p *page) addSweep(d *Document) {
	r := d.Sweep
	p.Kind, p.Controls, p.Sweep = "sweep", r.Controls, &pageSweep{Exclusions: r.Exclusions, Operators: map[string]string{}}
	if p.Loosened = Loosened(r); r.Valid {
		p.Verdict, p.Sweep.Invariants, p.Sweep.Detectors = sweepVerdict(r), r.Invariants, r.Detectors
	} else {
		p.invalidate("score", r.Invalid)
	}
	if r.Valid && r.Shard == nil {
		p.Sweep.Gate = r.Gate
	}
	tests := map[string]int{}
	for _, mutants := range worstFirst(r.Mutants) {
		f := sweptFile(mutants, d.Sources[mutants[0].File])
		for i, m := range mutants {
			for _, name := range m.FiredBy {
				if _, seen := tests[name]; !seen {
					tests[name], p.Sweep.Tests = len(tests), append(p.Sweep.Tests, name)
				}
				f.Sites[i].FiredBy = append(f.Sites[i].FiredBy, tests[name])
			}
		}
		p.Files = append(p.Files, f)
	}
	p.rank(r)
	for _, operator := range d.Operators {
		if slices.ContainsFunc(r.Mutants, func(m *mutant.Mutant) bool { return m.Operator == operator.Name && m.Language == operator.Language }) {
			p.Sweep.Operators[operator.Language+" "+operator.Name] = operator.Doc
		}
	}
	p.addScope(r)
}

// rank gives the page's sites their order, and groups the uncaught ones by their check.
func (p *page) rank(r *mutant.Result) {
	sites := map[string]*pageSite{}
	for _, f := range p.Files {
		for i := range f.Sites {
			sites[f.Sites[i].ID] = &f.Sites[i]
		}
	}
	all := mutant.WorstFirst(r.Mutants)
	for i, m := range all {
		sites[m.ID].Rank, sites[m.ID].Risk = i+1, m.Risk
	}
	for _, check := range mutant.Checks(slices.DeleteFunc(all, func(m *mutant.Mutant) bool { return !m.Status.Against() })) {
		sites[check[0].ID].Also = len(check) - 1
		for _, m := range check[1:] {
			sites[m.ID].Follows = check[0].ID
		}
	}
}

func sweepVerdict(r *mutant.Result) pageVerdict {
	v := pageVerdict{Tone: "fail", Label: "Gate failed", Detail: outcome(r), Uncounted: uncounted(mutant.UncountedIn(r.Mutants))}
	if r.Gate.Passed {
		v.Tone, v.Label = "pass", "Gate passed"
	}
	noun := "refusal"
	if slices.ContainsFunc(r.Mutants, func(m *mutant.Mutant) bool { return !m.IsRefusal() }) {
		noun = "edit"
	}
	verb, gaps := map[string]string{"refusal": "removed", "edit": "made"}[noun], len(uncaught(r))
	switch known := r.Score.Scored - r.Score.Caught - gaps; {
	case r.Score.Scored == 0:
		v.Headline = "There is nothing to mutate"
	case gaps > 0 && known > 0:
		v.Headline = fmt.Sprintf("%s can be %s unnoticed, besides the %d that the lock knows", plural.Count(gaps, noun), verb, known)
	case gaps > 0:
		v.Headline = fmt.Sprintf("%s can be %s, and no test notices", plural.Count(gaps, noun), verb)
	case known > 0:
		v.Headline = fmt.Sprintf("Nothing is uncaught but the %d that the lock knows", known)
	default:
		v.Headline = fmt.Sprintf("A test notices each %s that is %s", noun, verb)
	}
	if gaps == 0 && v.Uncounted != "" {
		v.Headline += ", apart from " + v.Uncounted
	}
	switch {
	case r.Shard != nil:
		v.Figure = fmt.Sprintf("Shard %d of %d", r.Shard.Index, r.Shard.Count)
		if v.Headline += ", in this shard"; r.Gate.Passed {
			v.Tone, v.Label = "open", "Gate not judged"
		}
	case r.Score.Scored == 0:
		v.Figure = "0/0"
	default:
		// Round down, so that only a full score reads as 100%.
		v.Figure = fmt.Sprintf("%g%%", float64(1000*r.Score.Caught/r.Score.Scored)/10)
	}
	return v
}

// worstFirst groups mutants by file, and sorts the files: by their worst uncaught mutant, then by
// fewest caught.
func worstFirst(mutants []*mutant.Mutant) [][]*mutant.Mutant {
	type file struct {
		mutants []*mutant.Mutant
		worst   *mutant.Mutant
		caught  int
	}
	var files []*file
	byPath := map[string]*file{}
	for _, m := range mutants {
		f := byPath[m.File]
		if f == nil {
			f = &file{}
			byPath[m.File], files = f, append(files, f)
		}
		switch f.mutants = append(f.mutants, m); {
		case m.Status.For():
			f.caught++
		case m.Status.Against() && (f.worst == nil || mutant.Worse(m, f.worst) < 0):
			f.worst = m
		}
	}
	slices.SortStableFunc(files, func(a, b *file) int {
		switch {
		case a.worst != nil && b.worst != nil:
			return mutant.Worse(a.worst, b.worst)
		case a.worst != nil:
			return -1
		case b.worst != nil:
			return 1
		}
		return a.caught - b.caught
	})
	groups := make([][]*mutant.Mutant, len(files))
	for i, f := range files {
		groups[i] = f.mutants
	}
	return groups
}

func sweptFile(mutants []*mutant.Mutant, source []byte) *pageFile {
	f, shown, language := &pageFile{Path: mutants[0].File}, show(source), ""
	var details []pageDetail
	for _, m := range mutants {
		site := pageSite{
			ID: m.ID, Status: cmp.Or(string(m.Status), "pending"), Line: m.Line, From: shown.unit(m.Start), To: shown.unit(m.End), Text: edit(m, 2*codeWidth),
			Operator: m.Operator, Function: m.Function, Invariant: m.Invariant, Known: m.Known, Lost: m.Lost != nil,
		}
		detail := pageDetail{
			Advice: cardAdvice(m), Show: "naysay show " + showArguments(m), Col: m.Col, Language: m.Language, Replacement: show([]byte(m.Replacement)).text,
			Witness: m.Witness, Lost: m.Lost, FiredByCount: m.FiredByCount, MaskedBy: m.MaskedBy,
		}
		if m.Status.Against() {
			detail.Title, site.Note = gapTitle(m), brief(m.Guard, codeWidth)
			detail.Advice = strings.TrimSpace(detail.Advice + "\n" + safe(whyItMatters(m)))
		}
		if w := m.Witness; w != nil {
			site.Witness = cmp.Or(w.Test, w.Suite, w.Detector)
		}
		if m.MaskedBy != nil {
			site.MaskedBy = m.MaskedBy.ID
		}
		f.Sites, details, language = append(f.Sites, site), append(details, detail), cmp.Or(language, m.Language)
	}
	if source == nil {
		f.showSitesOnly("This file was not found as it was measured, so only its sites are shown. To see it whole, run `naysay report` in the measured tree, or name that with -C.",
			func(i int) string { return mutants[i].Original })
	} else {
		shown.highlight(f.Path, language)
		f.body = shown.body()
	}
	f.body.Details = details
	return f
}

// cardAdvice only counts the tests that fired a mutant if they are many, since the card lists them below.
func cardAdvice(m *mutant.Mutant) string {
	counted := *m
	if m.FiredByCount > testsNamed {
		counted.FiredBy = nil
	}
	return Advice(&counted)
}

// addScope lists what was measured, and every setting that narrowed it.
func (p *page) addScope(r *mutant.Result) {
	scope := r.Scope
	var operators []string
	for _, operator := range scope.Operators {
		operators = append(operators, operator.Name)
	}
	p.fact("Subject", subject(r))
	p.fact("Patterns", strings.Join(scope.Patterns, " "))
	p.fact("Languages", strings.Join(scope.Languages, ", "))
	p.fact("Operators", strings.Join(slices.Compact(slices.Sorted(slices.Values(operators))), ", "))
	p.fact("Build tags", strings.Join(scope.Tags, ", "))
	p.fact("Test arguments", strings.Join(scope.TestArgs, " "))
	p.fact("Change", changeRows(r, slices.Clone)...)
	p.fact("Left out", scope.LeftOut...)
	p.fact("Not seen", unreadRows(scope, slices.Clone)...)
	if r.Tests != nil {
		p.fact("Tests", fmt.Sprintf("%d passed and %d were skipped, before any edit", r.Tests.Passed, r.Tests.Skipped))
		p.fact("Skipped tests", r.Tests.SkippedNames...)
	}
	p.fact("Not run", notRun(scope)...)
	p.fact("Sandbox", sandboxFact(r.Sandbox)...)
	p.fact("No forks", r.Timing.Cold...)
	p.fact("Lock", lockRows(scope, slices.Clone)...)
	if issued := r.Receipt; issued != nil {
		p.fact("Receipt", issued.Path+", signed by "+cmp.Or(issued.Key, "nobody"), "Merkle root "+issued.Root)
	}
}
