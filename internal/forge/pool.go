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
	"github.com/naysay/naysay/internal/forge/specimen"
	"github.com/naysay/naysay/internal/forge/tamper"
	"github.com/naysay/naysay/internal/redact"
)

// A pool collects the refused variants from which a corpus is chosen.
type pool struct {
	mu   sync.Mutex
	kept map[string]*candidate
}

// A candidate is a refused variant, as a fixture.
type candidate struct {
	*examination
	variant
	id, gist, output string
	// name is its file's or its folder's, once it has one.
	name     string
	specimen *specimen.Specimen
	reasons  []string
}

var particulars = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|\S*[/\d]\S*|s\b`)

// gist returns a message without its quotes, numbers, paths and plurals.
func gist(text string) string { return strings.TrimSpace(particulars.ReplaceAllString(text, "")) }

// offer keeps one variant for each trick and each gist of a refusal.
func (p *pool) offer(c *examination, v variant, output string) {
	if len(v.tampers) > 2 {
		return
	}
	offered := &candidate{examination: c, variant: v, id: c.describe(v).ID, gist: gist(output), output: output}
	key := c.input.Path + sameTrick(v) + offered.gist
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.kept == nil {
		p.kept = map[string]*candidate{}
	}
	if p.kept[key] == nil || offered.id < p.kept[key].id {
		p.kept[key] = offered
	}
}

// A pool on a disk has at most so many fixtures, and bytes.
const mostCandidates, mostCandidateBytes = 2000, 512 << 20

// ranked returns one candidate for each gist, then one for each plain shape, then a second for each gist, and so on. Small ones come first.
func (p *pool) ranked() (all []*candidate) {
	sizes := map[*examination]int{}
	for _, c := range p.kept {
		if sizes[c.examination] == 0 {
			for _, e := range c.subject.Entries {
				sizes[c.examination] += len(e.Text) + 4<<10
			}
		}
	}
	all = slices.SortedFunc(maps.Values(p.kept), func(a, b *candidate) int {
		return cmp.Or(len(a.tampers)-len(b.tampers), sizes[a.examination]-sizes[b.examination], cmp.Compare(a.id, b.id), cmp.Compare(a.gist, b.gist))
	})
	all = slices.CompactFunc(all, func(a, b *candidate) bool { return a.id == b.id })
	seen, turns, rank := map[string]int{}, map[string]int{}, map[*candidate][2]int{}
	for _, c := range all {
		tier := seen[c.gist]
		if seen[c.gist]++; tier > 0 {
			tier++
		}
		if shape := c.plainShape(); shape != "" {
			if seen["#"+shape]++; seen["#"+shape] == 1 {
				tier = min(tier, 1)
			}
		}
		// Within a tier the inputs take turns, so that the limits do not starve a large one.
		turn := fmt.Sprint(tier, c.input.Path)
		turns[turn]++
		rank[c] = [2]int{tier, turns[turn]}
	}
	slices.SortStableFunc(all, func(a, b *candidate) int { return cmp.Or(rank[a][0]-rank[b][0], rank[a][1]-rank[b][1]) })
	room := mostCandidateBytes
	for i, c := range all {
		if room -= sizes[c.examination]; room < 0 || i == mostCandidates {
			return all[:i]
		}
	}
	return all
}

// plainShape returns the shape of field to which the candidate gives a false value or one more key, or "" if it does otherwise.
func (c *candidate) plainShape() string {
	if t := c.tampers[0]; len(c.tampers) == 1 && (t.Class.Role == tamper.Lie || t.Class == tamper.Add) {
		return t.Shape()
	}
	return ""
}

// statedReasons returns the lines of a refusal that could be held against it anywhere.
func (c *candidate) statedReasons() (reasons []string) {
	const most, longest = 6, 200
	for line := range strings.Lines(c.output) {
		// The fixture will have another name, in another folder; and a secret is not what the verifier said.
		pieces := regexp.MustCompile(`\S*(`+regexp.QuoteMeta(string(c.Scratch))+`)\S*|`+regexp.QuoteMeta(redact.Mark)).Split(line, -1)
		if c.subject.Form == specimen.File || strings.Contains(c.welcome, c.subject.Name) {
			pieces = strings.Split(strings.Join(pieces, c.subject.Name), c.subject.Name)
		}
		piece := slices.MaxFunc(pieces, func(a, b string) int { return len(a) - len(b) })
		piece = strings.TrimSpace(strings.ToValidUTF8(piece[:min(len(piece), longest)], ""))
		if len(gist(piece)) > 2 && len(reasons) < most && !strings.ContainsAny(piece, "\x00\r") && !strings.Contains(c.welcome, piece) && !slices.Contains(reasons, piece) {
			reasons = append(reasons, piece)
		}
	}
	return reasons
}

// settle lays a candidate out under its own name, and keeps those of its reasons that are given there too.
// It reports whether it is still refused.
func (c *candidate) settle(r *worker, place *specimen.Place) bool {
	c.specimen, c.reasons = c.build(r, c.variant), c.statedReasons()
	if !c.check(place.Lay(c.specimen)) {
		return false
	}
	answer := c.judge(r, detector.Fixture{Path: place.Path, Reasons: c.reasons}, c.limits, nil)
	c.reasons = slices.DeleteFunc(c.reasons, func(reason string) bool { return slices.Contains(answer.Missing, reason) })
	return answer.Verdict == detector.Refused && c.check(place.Lay(c.specimen))
}
