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

// The HTML report is one script that draws a page from blocks of JSON. The
// user's text is only ever in those blocks, and the script makes text nodes of it.
// html/model.mjs has the other side of the types below.

//go:embed html
var assets embed.FS

// A page is what the script needs at once.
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

// A pageVerdict is worded here, so that the script judges nothing.
type pageVerdict struct {
	// Tone is pass, fail, invalid, or open for a shard.
	Tone     string `json:"tone"`
	Label    string `json:"label"`
	Figure   string `json:"figure"`
	Headline string `json:"headline"`
	Detail   string `json:"detail"`
}

// A pageFile has its body in a block of its own, which is parsed only when it is opened.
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
	Note      string `json:"note,omitzero"`
	Known     bool   `json:"known,omitzero"`
	Lost      bool   `json:"lost,omitzero"`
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

// invalidate stands in for every verdict of a run that has none. A damaged result may lack even the reason.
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
	style, script := joined("html/*.css"), pageScript()
	escaped := func(text string) string { return html.EscapeString(safe(text)) }
	return []byte(strings.NewReplacer(
		"{{marker}}", marker,
		"{{style-hash}}", policyHash(style), "{{style}}", style,
		"{{script-hash}}", policyHash(script), "{{script}}", script,
		"{{title}}", escaped(strings.TrimSuffix(p.Verdict.Label+" · "+p.Project, " · ")),
		"{{outcome}}", escaped(p.Verdict.Label+". "+p.Verdict.Figure+": "+p.Verdict.Headline+". "+p.Verdict.Detail),
		"{{data}}", data.String(),
	).Replace(joined("html/page.html"))), err
}

// writeBlock escapes each <, so that no text can end the block or open a comment in it. A nil list becomes an empty one.
func writeBlock(out *strings.Builder, id string, value any) error {
	text, err := json.Marshal(value, json.Deterministic(true), jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	fmt.Fprintf(out, "<script type=\"application/json\" id=\"%s\">%s</script>\n", id, text)
	return err
}

// joined has only line feeds, however git checked the files out: a browser hashes them so.
func joined(pattern string) (text string) {
	names, _ := fs.Glob(assets, pattern) // the patterns and the files are our own
	for _, name := range names {
		content, _ := assets.ReadFile(name)
		text += string(content)
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

// pageScript makes one module of all. So their top-level names must differ, an
// import takes one line, and none may use another's names before start is called.
func pageScript() string {
	var script strings.Builder
	for line := range strings.Lines(joined("html/*.mjs")) {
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
