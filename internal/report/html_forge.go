package report

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/forge"
	"github.com/naysay/naysay/internal/forge/document"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/plural"
)

type pageForge struct {
	Forgeries []pageFinding `json:"forgeries"`
	// Crashes includes what the fuzzer found.
	Crashes  []pageFinding `json:"crashes"`
	Warnings []pageFinding `json:"warnings"`
}

type pageFinding struct {
	ID       string     `json:"id"`
	Kind     string     `json:"kind"`
	Classes  []string   `json:"classes"`
	Sources  []string   `json:"sources"`
	Edits    []pageEdit `json:"edits"`
	Resealed bool       `json:"resealed"`
	Path     string     `json:"path"`
	Why      string     `json:"why"`
	Output   string     `json:"output"`
}

// A pageEdit is one edit of a finding. If Place is the id of a site, the page links to it.
type pageEdit struct {
	Place string `json:"place"`
	What  string `json:"what"`
}

func (p *page) addForge(d *Document) {
	r := d.Forge
	p.Kind, p.Controls, p.Forge = "forge", r.Controls, &pageForge{}
	p.fact("Verifier", strings.Join(r.Command, " "))
	if r.Against != nil {
		p.fact("Against", strings.Join(r.Against, " "))
	}
	p.fact("Sandbox", sandboxFact(r.Sandbox)...)
	if !r.Valid || r.Invalid != nil {
		p.invalidate("verdict", r.Invalid)
		return
	}
	add := func(to *[]pageFinding, kind string, findings ...forge.Finding) {
		for _, f := range findings {
			row := pageFinding{ID: f.ID, Kind: kind, Classes: f.Classes, Sources: f.Sources, Resealed: f.By == forge.Issuer, Path: f.Path, Why: f.Why, Output: f.Output}
			for _, e := range f.Edits {
				row.Edits = append(row.Edits, pageEdit{fieldID(d.inputPath(f.Input, e.File), e.Pointer), e.What})
			}
			*to = append(*to, row)
		}
	}
	add(&p.Forge.Forgeries, "forgery", r.Forgeries...)
	add(&p.Forge.Crashes, "crash", r.Crashes...)
	add(&p.Forge.Warnings, "warning", r.Warnings...)
	if r.Fuzz != nil {
		for _, f := range r.Fuzz.Failures {
			add(&p.Forge.Crashes, f.Kind, f.Finding)
		}
	}
	p.fact("Blocked", blockedRows(r.Blocked, func(_, file, pointer string) string { return strings.TrimSuffix(file+"#"+pointer, "#") })...)
	p.Verdict = forgeVerdict(r)
	p.addInputs(d)
	p.addCoverage(r)
}

func forgeVerdict(r *forge.Result) pageVerdict {
	counts := map[forge.Status]int{}
	for _, f := range r.Fields {
		counts[f.Status]++
	}
	v := pageVerdict{
		Tone: "fail", Label: "Failed", Figure: fmt.Sprint(len(r.Forgeries), " forgeries"), Headline: "The verifier accepts inputs that it should refuse",
		Detail: fmt.Sprintf("%s; %s of the verifier", fieldCounts(counts), plural.Count(r.Timing.Runs, "run")),
	}
	switch n := len(r.Forgeries); {
	case n == 1:
		v.Figure, v.Headline = "1 forgery", "The verifier accepts an input that it should refuse"
	case n > 1:
	case r.Passed && counts[forge.FailOpen] == 0:
		v.Tone, v.Label, v.Headline = "pass", "Passed", "No forgery was accepted"
	default:
		v.Headline = "No forgery was accepted, but other findings fail the run"
	}
	return v
}

// inputPath returns the name under which a file of an input is shown. It omits the input's own path if the
// run has only one input.
func (d *Document) inputPath(input, file string) string {
	input = filepath.ToSlash(input)
	switch {
	case file == "":
		return input
	case len(d.Forge.Inputs) <= 1:
		return file
	case path.Base(input) == file:
		return input
	}
	return path.Join(input, file)
}

func fieldID(file, pointer string) string { return strings.TrimSuffix(file+"#"+pointer, "#") }

// addInputs adds each input file that has fields. Those with the most fail-open fields come first, then
// those with the most unbound ones.
func (p *page) addInputs(d *Document) {
	var paths []string
	byPath, open := map[string][]forge.Field{}, map[string]map[forge.Status]int{}
	for _, f := range d.Forge.Fields {
		name := d.inputPath(f.Input, f.File)
		if byPath[name] == nil {
			paths, open[name] = append(paths, name), map[forge.Status]int{}
		}
		byPath[name] = append(byPath[name], f)
		open[name][f.Status]++
	}
	slices.SortStableFunc(paths, func(a, b string) int {
		return cmp.Or(open[b][forge.FailOpen]-open[a][forge.FailOpen], open[b][forge.Unbound]-open[a][forge.Unbound])
	})
	for _, name := range paths {
		fields := byPath[name]
		var entry *fileset.Entry
		if input := d.Inputs[fields[0].Input]; input != nil {
			entry = input.Entry(fields[0].File)
		}
		p.Files = append(p.Files, forgedFile(name, fields, entry))
	}
}

// maxUnparsedBytes is the size of the largest file that is shown although it could not be parsed into
// fields.
const maxUnparsedBytes = 64 << 10

func forgedFile(name string, fields []forge.Field, entry *fileset.Entry) *pageFile {
	f := &pageFile{Path: name}
	for _, field := range fields {
		site := pageSite{ID: fieldID(name, field.Pointer), Status: string(field.Status), Text: cmp.Or(field.Pointer, "the whole file"), Note: field.Reason}
		if len(field.Through) > 0 {
			site.Note = "It fails open by " + strings.Join(field.Through, ", ") + "."
		}
		if !slices.Contains([]forge.Status{forge.Bound, forge.Sealed, forge.FailOpen, forge.Unbound, forge.Free}, field.Status) {
			site.Status = "pending"
		}
		f.Sites = append(f.Sites, site)
	}
	pointer := func(i int) string { return f.Sites[i].Text }
	if entry == nil {
		f.showSitesOnly("This input was not found as it was measured, so only the names of its fields are shown.", pointer)
		return f
	}
	parsed, _ := document.Read(entry.Name, entry.Text) // like forge, treat what does not parse as plain bytes
	if parsed.Root == nil && (len(parsed.Text) > maxUnparsedBytes || bytes.IndexByte(parsed.Text, 0) >= 0) {
		f.showSitesOnly(fmt.Sprintf("Its %s are not shown: the file is binary, or too large.", plural.Count(len(parsed.Text), "byte")), pointer)
		return f
	}
	shown, nodes := show(parsed.Text), map[string]*document.Node{}
	for n := range parsed.Root.All() {
		nodes[n.Pointer()] = cmp.Or(nodes[n.Pointer()], n)
	}
	for i, field := range fields {
		if n := nodes[field.Pointer]; n != nil {
			from, to := fieldSpan(n, parsed.Text)
			f.Sites[i].From, f.Sites[i].To = shown.unit(from), shown.unit(to)
		}
	}
	slices.SortStableFunc(f.Sites, func(a, b pageSite) int { return a.From - b.From })
	if f.body = shown.body(); parsed.Format.Encoding() != nil {
		f.body.Note = "This is a " + strings.ToUpper(string(parsed.Format)) + ", shown with its parts decoded."
	}
	return f
}

// fieldSpan returns the bytes to colour for a field. For an array or an object that is only its key or
// opening bracket, so that untested fields inside it stay uncoloured.
func fieldSpan(n *document.Node, text []byte) (from, to int) {
	switch {
	case n.Kind < document.Array:
		return n.Start, n.End
	case n.Parent != nil && n.Parent.Kind == document.Object && n.KeyEnd > n.Outer:
		return n.Outer, n.KeyEnd
	case n.Start < len(text) && (text[n.Start] == '{' || text[n.Start] == '['):
		return n.Start, n.Start + 1
	}
	return n.Start, n.Start
}

// addCoverage lists the inputs, and how thoroughly forge tested each.
func (p *page) addCoverage(r *forge.Result) {
	for _, input := range r.Inputs {
		if input == nil {
			continue
		}
		rows := []string{input.Path, attackerModel(input)}
		for _, s := range input.Sampled {
			rows = append(rows, fmt.Sprintf("sampled %d of the %d in %s", s.Taken, s.Of, cmp.Or(fieldID(s.File, s.Pointer), input.Path)))
		}
		if input.SHA256 != "" {
			rows = append(rows, "sha256 "+input.SHA256)
		}
		p.fact("Input", append(rows, input.Notes...)...)
	}
	if r.Fuzz != nil {
		p.fact("Fuzz", fuzzRow(r.Fuzz))
	}
	if c := r.Corpus; c != nil {
		p.fact("Corpus", corpusRows(c)...)
		p.fact("For naysay.toml", c.Detector)
	}
}
