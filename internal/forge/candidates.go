package forge

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/naysay/naysay/internal/detector"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/redact"
)

// A candidatePool collects the refused variants from which a corpus is chosen.
type candidatePool struct {
	mu   sync.Mutex
	kept map[string]*candidate
}

// A candidate is a refused variant that may become a fixture.
type candidate struct {
	*inputCase
	variant
	id, pattern, output string
	// name is the fixture's file or folder name, once it has one.
	name    string
	files   *fileset.FileSet
	reasons []string
}

var variableParts = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|\S*[/\d]\S*|s\b`)

// messagePattern reduces a message to its fixed words, by dropping quoted text, numbers, paths and plural
// endings. Messages from the same check then compare equal.
func messagePattern(text string) string {
	return strings.TrimSpace(variableParts.ReplaceAllString(text, ""))
}

// offer adds a refused variant to the pool, which keeps one for each variantShape and messagePattern.
func (p *candidatePool) offer(c *inputCase, v variant, output string) {
	if len(v.tampers) > 2 {
		return
	}
	offered := &candidate{inputCase: c, variant: v, id: c.describe(v).ID, pattern: messagePattern(output), output: output}
	key := c.input.Path + variantShape(v) + offered.pattern
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.kept == nil {
		p.kept = map[string]*candidate{}
	}
	if p.kept[key] == nil || offered.id < p.kept[key].id {
		p.kept[key] = offered
	}
}

// Limits on the candidates that are written to disk.
const maxCandidates, maxCandidateBytes = 2000, 512 << 20

// ranked returns the candidates in order of preference, up to the limits: one for each message pattern,
// then one for each plain shape, then a second for each pattern, and so on. Small ones come first.
func (p *candidatePool) ranked() (all []*candidate) {
	sizes := map[*inputCase]int{}
	for _, c := range p.kept {
		if sizes[c.inputCase] == 0 {
			for _, e := range c.original.Entries {
				sizes[c.inputCase] += len(e.Text) + 4<<10
			}
		}
	}
	all = slices.SortedFunc(maps.Values(p.kept), func(a, b *candidate) int {
		return cmp.Or(len(a.tampers)-len(b.tampers), sizes[a.inputCase]-sizes[b.inputCase], cmp.Compare(a.id, b.id), cmp.Compare(a.pattern, b.pattern))
	})
	all = slices.CompactFunc(all, func(a, b *candidate) bool { return a.id == b.id })
	seen, turns, rank := map[string]int{}, map[string]int{}, map[*candidate][2]int{}
	for _, c := range all {
		tier := seen[c.pattern]
		if seen[c.pattern]++; tier > 0 {
			tier++
		}
		if shape := c.plainShape(); shape != "" {
			if seen["#"+shape]++; seen["#"+shape] == 1 {
				tier = min(tier, 1)
			}
		}
		// Within a tier, alternate between the inputs, so that the limits do not cut out a large one
		// entirely.
		turn := fmt.Sprint(tier, c.input.Path)
		turns[turn]++
		rank[c] = [2]int{tier, turns[turn]}
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Or(rank[a][0]-rank[b][0], rank[a][1]-rank[b][1]) })
	room := maxCandidateBytes
	for i, c := range all {
		if room -= sizes[c.inputCase]; room < 0 || i == maxCandidates {
			return all[:i]
		}
	}
	return all
}

// plainShape returns the shape of the candidate's tamper if that is a single lie or added key, and
// otherwise "".
func (c *candidate) plainShape() string {
	if t := c.tampers[0]; len(c.tampers) == 1 && (t.Class.Role == tamper.Lie || t.Class == tamper.Add) {
		return t.Shape()
	}
	return ""
}

// statedReasons returns the parts of a refusal's message that are fit for a reason file: those that will
// be the same wherever the fixture is.
func (c *candidate) statedReasons() (reasons []string) {
	const most, longest = 6, 200
	for line := range strings.Lines(c.output) {
		// Split the line at scratch paths and the input's name, which will differ, and at redacted
		// secrets. Keep the longest piece.
		pieces := regexp.MustCompile(`\S*(`+regexp.QuoteMeta(string(c.Scratch))+`)\S*|`+regexp.QuoteMeta(redact.Mark)).Split(line, -1)
		if c.original.Form == fileset.File || strings.Contains(c.validOutput, c.original.Name) {
			pieces = strings.Split(strings.Join(pieces, c.original.Name), c.original.Name)
		}
		piece := slices.MaxFunc(pieces, func(a, b string) int { return len(a) - len(b) })
		piece = strings.TrimSpace(strings.ToValidUTF8(piece[:min(len(piece), longest)], ""))
		if len(messagePattern(piece)) > 2 && len(reasons) < most && !strings.ContainsAny(piece, "\x00\r") && !strings.Contains(c.validOutput, piece) && !slices.Contains(reasons, piece) {
			reasons = append(reasons, piece)
		}
	}
	return reasons
}

// recheck writes a candidate under its final name and runs the verifier on it, to drop the reasons that no
// longer appear. It reports whether the candidate is still refused.
func (c *candidate) recheck(w *worker, place *fileset.Place) bool {
	c.files, c.reasons = c.build(w, c.variant), c.statedReasons()
	if !c.check(place.Put(c.files)) {
		return false
	}
	answer := c.judge(w, detector.Fixture{Path: place.Path, Reasons: c.reasons}, c.limits, nil)
	c.reasons = slices.DeleteFunc(c.reasons, func(reason string) bool { return slices.Contains(answer.Missing, reason) })
	return answer.Verdict == detector.Refused && c.check(place.Put(c.files))
}
