package fix

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/fix/spoil"
	"github.com/naysay/naysay/internal/lang/seed"
)

// A finding is a call that is refused with a check, and how it goes without.
type finding struct {
	with    *probed
	without seed.Outcome
	// assertion is zero if nothing says which refusal it is.
	assertion seed.Assertion
	// weight is higher for one that makes a worse test.
	weight int
}

// tells reports whether an assertion fails for the call without the check.
func (f finding) tells(a seed.Assertion) bool {
	matches := func(l seed.Label) bool { return l.Key() == a.Label.Key() }
	return f.without.Ending == seed.Accepted || a.Label.Kind == "" && f.without.Ending == seed.Crashed ||
		a.Label.Kind != "" && !slices.ContainsFunc(f.without.Labels, matches) && !slices.Contains(f.without.Also, a.Label.Key())
}

// internalError matches a panic that its author did not mean any input to reach. No test should make that a promise.
var internalError = regexp.MustCompile(`(?i)unreach|impossible|(should|can)(not|n't| not| never) (happen|be)|\bbug\b|internal`)

var mismatch = regexp.MustCompile(`forged|changed|mismatched|incorrect|unknown|too `)

// assess keeps the findings in which more than the wording of an error differs, best first.
func (s *search) assess(g *Gap, all []finding) (kept []finding) {
	for _, f := range all {
		if f.with.Ending == seed.Crashed && (len(f.with.Labels) == 0 || f.with.Labels[0].Kind != seed.Panic || !strings.HasPrefix(g.Mutant.Original, "panic(")) {
			continue
		}
		if spoil.Misnamed(f.with.Variant, g.Mutant, f.with.Message) || f.with.Ending == seed.Crashed && internalError.MatchString(g.Mutant.Original) {
			continue
		}
		// Only an input that gets through shows that an invariant is broken.
		if g.Mutant.Invariant != "" && f.without.Ending != seed.Accepted {
			continue
		}
		// The label that the refusal itself names says most, and then any other of the project's.
		labels := slices.Clone(f.with.Labels)
		rank := func(l seed.Label) int {
			return slices.Index([]bool{l.Own && strings.Contains(g.Mutant.Original, l.Name), l.Own && l.Kind == seed.ErrorValue, l.Own, true}, true)
		}
		slices.SortStableFunc(labels, func(a, b seed.Label) int { return rank(a) - rank(b) })
		if i := slices.IndexFunc(labels, func(l seed.Label) bool { return f.tells(seed.Assertion{Label: l}) }); i >= 0 {
			f.assertion.Label = labels[i]
		} else if !f.tells(seed.Assertion{}) || len(labels) > 0 {
			continue
		}
		// Many refusals may share a type, or a value that they wrap.
		if f.assertion.Label.Kind != seed.ErrorValue || !f.assertion.Label.Own {
			f.assertion.Fragment = s.fragment(g, f.with.Message)
		}
		// The project's own words say more than another package's error.
		if l := f.assertion.Label; !l.Own && l.Code == "" && f.assertion.Fragment != "" && f.tells(seed.Assertion{}) {
			f.assertion.Label = seed.Label{}
		}
		if len(labels) > 0 && labels[0].Own && labels[0].Kind == seed.ErrorValue && labels[0] != f.assertion.Label {
			f.assertion.Shared = labels[0]
		}
		kept = append(kept, f)
	}
	weight := func(f finding) int {
		weight := s.weight(f.with.Variant, g) + spoil.Misfit(f.with.Variant, g.Mutant, f.with.Message, s.source(g.File)) + map[seed.Ending]int{seed.Crashed: 2, seed.Refused: 4}[f.without.Ending]
		// A bare "no" may only mean that two values do not go together, whatever else is wrong with one of them.
		if f.assertion.Label.Kind == seed.Result && !mismatch.MatchString(f.with.What) {
			weight += 12
		}
		if f.assertion == (seed.Assertion{}) {
			weight += 100
		}
		return weight
	}
	for i, f := range kept {
		kept[i].weight = weight(f)
	}
	slices.SortStableFunc(kept, func(a, b finding) int { return a.weight - b.weight })
	return kept
}

// placeholder matches what stands for a value in a message: a verb of printf, or a field in braces.
var placeholder = regexp.MustCompile(`%(\([^)]*\))?[-+# 0-9.\[\]]*[a-zA-Z]|\{[^{}]*\}|\n`)

const shortestFragment, shortestElsewhere, longestFragment = 7, 12, 56

// fragment returns words of a message that the project's own source has. It looks at the refusal first, then at its file,
// and then at all others.
func (s *search) fragment(g *Gap, message string) (best string) {
	// Elsewhere, a few words may be those of a wrapper that all errors have.
	search := func(code string, shortest int) {
		for _, literal := range spoil.Literals(code) {
			for _, piece := range placeholder.Split(literal, -1) {
				piece = strings.Trim(piece, " :;,.'\"`([=-")
				if len(piece) > len(best) && len(piece) >= shortest && strings.Contains(piece, " ") && strings.Contains(message, piece) {
					best = piece
				}
			}
		}
	}
	if search(g.Mutant.Original, shortestFragment); best == "" {
		search(s.source(g.File), shortestElsewhere)
	}
	for _, file := range s.Swept.Files {
		if best == "" && message != "" {
			search(s.source(file.Path), shortestElsewhere)
		}
	}
	for len(best) > longestFragment && strings.Contains(best, " ") {
		best = strings.TrimRight(best[:strings.LastIndexByte(best, ' ')], " :;,.")
	}
	return dangling.ReplaceAllString(best, "$1")
}

// dangling matches a fragment of three words or more, with the small words at its end that led up to a value.
var dangling = regexp.MustCompile(`^(\S+ \S+.*?)[,:;]?(?: \(?(?:a|an|the|for|of|in|to|at|as|is|but|got|with|from|be|than))+$`)

// noteWeakTest points at a call of an existing test that goes differently without a check.
func (s *search) noteWeakTest(g *Gap, findings []finding) {
	for _, f := range findings {
		from := f.with.Seed
		// A seed may be a row or a branch that its test never runs.
		ran := slices.ContainsFunc(g.Mutant.FiredBy, func(test string) bool { return strings.Contains(test, from.Test) }) || g.Mutant.FiredByCount > len(g.Mutant.FiredBy)
		if ran && g.WeakTest == nil {
			g.WeakTest = &WeakTest{Test: from.Test, File: fspath.Relative(s.Dir, from.From), Line: from.Line, Assert: s.writer.Assertion(from, f.assertion)}
		}
	}
}

func (s *search) noteInput(g *Gap, findings []finding) {
	s.findings[g] = findings
	s.setInput(g, findings[0])
	g.Reason, g.Detail = NoAssertion, "an input shows this check, but nothing of the project's own says which refusal it gets"
}

func (s *search) setInput(g *Gap, f finding) {
	does := map[seed.Ending]string{seed.Accepted: "accepts", seed.Crashed: "crashes on", seed.Refused: "gives another kind of error for"}[f.without.Ending]
	g.Input = &Input{
		Evidence: fmt.Sprintf("%s, `%s` %s %s", map[bool]string{true: "without this check", false: "with this edit"}[g.Mutant.IsRefusal()], f.with.Seed.Callee, does, withArticle(f.with.What)),
		Code:     s.writer.Code(f.with.Variant), File: fspath.Relative(s.Dir, f.with.Seed.File),
	}
}

// uncounted matches a phrase whose noun takes no article.
var uncounted = regexp.MustCompile(`^(both|neither) |^((too )?\w+ )?(\w*[^sui]s|data|input|text)( (of|with|that|whose)\b|$)`)

func withArticle(phrase string) string {
	if uncounted.MatchString(phrase) {
		return phrase
	}
	if strings.ContainsAny(phrase[:1], "aeiou") {
		return "an " + phrase
	}
	return "a " + phrase
}

// groups chooses a variant for each gap, and gathers those of one seed. It also returns the gaps of each group.
func (s *search) groups() (groups []*seed.Group, gaps map[*seed.Group][]*Gap) {
	gaps = map[*seed.Group][]*Gap{}
	groupOf := func(f finding) int {
		return slices.IndexFunc(groups, func(group *seed.Group) bool { return group.Seed == f.with.Seed })
	}
	for _, g := range s.gaps {
		usable := slices.DeleteFunc(slices.Clone(s.findings[g]), func(f finding) bool { return f.assertion == seed.Assertion{} })
		if len(usable) == 0 {
			continue
		}
		// A case that has been chosen may close this gap too.
		covering := slices.IndexFunc(usable, func(f finding) bool {
			return groupOf(f) >= 0 && slices.ContainsFunc(groups[groupOf(f)].Cases, func(c seed.Case) bool { return c.Variant == f.with.Variant && f.tells(c.Assertion) })
		})
		// Failing that, a set-up that is there already is worth a slightly worse variant.
		sharing := slices.IndexFunc(usable, func(f finding) bool {
			return groupOf(f) >= 0 && f.weight <= usable[0].weight+4
		})
		f := usable[cmp.Or(covering+1, sharing+1, 1)-1]
		if groupOf(f) < 0 {
			groups = append(groups, &seed.Group{Seed: f.with.Seed, Subject: strings.TrimPrefix(f.with.Seed.Receiver+"."+f.with.Seed.Callee, "."), Share: s.valid[f.with.Seed].Again, Affirmed: s.valid[f.with.Seed].Affirmed})
		}
		group := groups[groupOf(f)]
		if s.isDirect(group.Seed, g) {
			group.Subject = strings.TrimSuffix(s.functions[g.ID].function, ".__init__")
		}
		if covering < 0 {
			group.Cases = append(group.Cases, seed.Case{Variant: f.with.Variant, Assertion: f.assertion})
		}
		gaps[group] = append(gaps[group], g)
		s.setInput(g, f)
	}
	return groups, gaps
}
