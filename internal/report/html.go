package report

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html"
	"io/fs"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/naysay/naysay/internal/mutant"
)

// The HTML report is a single script that draws the page from blocks of JSON. The user's text appears only
// in those blocks, and the script inserts it only as text nodes, so it can never become markup.
// html/model.mjs declares the types below for the script.

//go:embed html
var assets embed.FS

// A page is the data that the script parses when the report opens.
type page struct {
	Kind     string           `json:"kind"`
	Project  string           `json:"project"`
	Version  string           `json:"version"`
	Verdict  pageVerdict      `json:"verdict"`
	Invalid  *mutant.Invalid  `json:"invalid,omitzero"`
	Loosened []string         `json:"loosened,omitzero"`
	Files    []*pageFile      `json:"files"`
	Controls []mutant.Control `json:"controls"`
	Facts    []pageFact       `json:"facts"`
	Sweep    *pageSweep       `json:"sweep,omitzero"`
	Forge    *pageForge       `json:"forge,omitzero"`
	Proof    *pageProof       `json:"proof,omitzero"`
}

// A pageVerdict is the headline of the report. It is worded in Go, so that the script never decides pass
// or fail.
type pageVerdict struct {
	// Tone is pass, fail, invalid, or open for a shard.
	Tone     string `json:"tone"`
	Label    string `json:"label"`
	Figure   string `json:"figure"`
	Headline string `json:"headline"`
	Detail   string `json:"detail"`
	// Uncounted says what a sweep's figure leaves out.
	Uncounted string `json:"uncounted,omitzero"`
}

// A pageFile is one file of the report. Its body is in a separate JSON block, which is parsed only when
// the reader opens the file.
type pageFile struct {
	Path  string     `json:"path"`
	Sites []pageSite `json:"sites"`
	body  pageBody
}

// A pageSite is a mutant, or a field of forge's input.
type pageSite struct {
	ID     string `json:"id"`
	Status string `json:"status"`
	Line   int    `json:"line"`
	// From and To count the UTF-16 units of the body's text.
	From int `json:"from"`
	To   int `json:"to"`
	// Text is the site on one line.
	Text      string `json:"text"`
	Operator  string `json:"operator,omitzero"`
	Function  string `json:"function,omitzero"`
	Invariant string `json:"invariant,omitzero"`
	Witness   string `json:"witness,omitzero"`
	MaskedBy  string `json:"maskedBy,omitzero"`
	// FiredBy has indexes into the sweep's Tests.
	FiredBy []int  `json:"firedBy,omitzero"`
	Note    string `json:"note,omitzero"`
	Known   bool   `json:"known,omitzero"`
	Lost    bool   `json:"lost,omitzero"`
	// Rank is a mutant's place when all are sorted worst first, from 1. Also counts the other uncaught mutants of
	// its check if it is their worst, and for those others Follows is its id.
	Rank    int    `json:"rank,omitzero"`
	Risk    int    `json:"risk,omitzero"`
	Also    int    `json:"also,omitzero"`
	Follows string `json:"follows,omitzero"`
}

type pageFact struct {
	Name string   `json:"name"`
	Rows []string `json:"rows"`
}

func (p *page) fact(name string, rows ...string) {
	if strings.Join(rows, "") != "" {
		p.Facts = append(p.Facts, pageFact{name, rows})
	}
}

// invalidate marks the page as an invalid run. lacking is what the run failed to give, such as "score".
// why may be nil in a damaged result.
func (p *page) invalidate(lacking string, why *mutant.Invalid) {
	p.Invalid = cmp.Or(why, mutant.Invalidf("damaged", "the result is not valid, and does not say why").WithHint("run naysay again"))
	p.Verdict = pageVerdict{Tone: "invalid", Label: "Invalid run", Figure: "No " + lacking, Headline: string(p.Invalid.Reason), Detail: p.Invalid.Detail}
}

func writeHTML(d *Document) ([]byte, error) {
	p := &page{Project: d.Project, Version: d.Version}
	switch {
	case d.Sweep != nil:
		p.addSweep(d)
	case d.Forge != nil:
		p.addForge(d)
	case d.Certificate != nil:
		p.addProof(d.Certificate)
	}
	var data strings.Builder
	err := writeBlock(&data, "page", p)
	for i, file := range p.Files {
		err = cmp.Or(err, writeBlock(&data, fmt.Sprint("body-", i), file.body))
	}
	style, script := joinAssets("html/*.css"), pageScript()
	escaped := func(text string) string { return html.EscapeString(safe(text)) }
	return []byte(strings.NewReplacer(
		"{{marker}}", marker,
		"{{style-hash}}", policyHash(style), "{{style}}", style,
		"{{script-hash}}", policyHash(script), "{{script}}", script,
		"{{title}}", escaped(strings.TrimSuffix(p.Verdict.Label+" · "+p.Project, " · ")),
		"{{outcome}}", escaped(p.Verdict.Label+". "+p.Verdict.Figure+": "+p.Verdict.Headline+". "+p.Verdict.Detail),
		"{{data}}", data.String(),
	).Replace(joinAssets("html/page.html"))), err
}

// writeBlock writes value as a JSON script element. It escapes each <, so that no text can close the
// element or open a comment in it. A nil slice is written as [].
func writeBlock(out *strings.Builder, id string, value any) error {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	fmt.Fprintf(out, "<script type=\"application/json\" id=\"%s\">%s</script>\n", id, text)
	return err
}

// joinAssets concatenates the embedded files that match pattern. It converts CRLF to LF, as a browser does
// before it checks the hashes of the content security policy.
func joinAssets(pattern string) (text string) {
	names, _ := fs.Glob(assets, pattern) // the patterns and the files are our own
	for _, name := range names {
		content, _ := assets.ReadFile(name)
		text += string(content)
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// pageScript joins all the modules into one, by dropping their import lines and export keywords. For that
// to work, top-level names must be unique across modules, each import must fit on one line, and no module
// may use another's names before start is called.
func pageScript() string {
	var script strings.Builder
	for line := range strings.Lines(joinAssets("html/*.mjs")) {
		if !strings.HasPrefix(line, "import ") {
			script.WriteString(strings.TrimPrefix(line, "export "))
		}
	}
	return script.String() + "start();\n"
}

func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
