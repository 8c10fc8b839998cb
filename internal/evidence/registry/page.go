package registry

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/vac"
)

var (
	//go:embed page.html
	pageText string
	//go:embed page1.html
	firstPageText string
)

// generator is in every page, and marks a file as one that a build may replace.
const generator = `<meta name="generator" content="naysay registry">`

func parsePage(text string) *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"text": visible, "percent": mutant.Percent}).Parse(text))
}

// layouts has the wording of each page_version. A check compares bytes, so none may change once it is released.
var layouts = map[int]struct {
	protocol string
	page     *template.Template
}{
	0: {"A bundle is admitted if it passes structural verification. That shows its numbers to follow from its rows, and not that the rows are true.", parsePage(firstPageText)},
	2: {"A bundle is admitted if it passes structural verification. That recomputes some of its numbers from its rows. It does not check the other numbers, or that the rows are true.", parsePage(pageText)},
}

// visible escapes the characters that could hide or reorder an issuer's text.
func visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) && r != '\n' || unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

type card struct {
	Entry
	*bundle.Result
	// Recomputed and Stated are the numbers that are bound, and those that are not. Numbers has both.
	Numbers, Recomputed, Stated []number
	// Download is the link to the whole bundle, if its files have none of their own.
	Download string
}

// A refusedCard is a bundle that was not admitted.
type refusedCard struct {
	Pending
	Capability, StatedIssuer string
}

// A number is a row of a bundle's table on the page. The verifier's messages are kept off the page, since
// rewording one would make every stored page differ from a rebuild.
type number struct {
	Name  string
	Claim vac.Claim
}

func (b *builder) page() ([]byte, error) {
	var cards []card
	for _, e := range b.Entries {
		c := card{Entry: e, Result: e.result}
		for _, claim := range e.result.Bound {
			if name, ok := strings.CutPrefix(claim.Pointer, "/results/summary/"); ok {
				c.Recomputed = append(c.Recomputed, number{name, claim})
			}
		}
		for _, claim := range e.result.Unbound {
			c.Stated = append(c.Stated, number{strings.TrimPrefix(claim.Pointer, "/results/summary/"), claim})
		}
		if archive, _, inside := strings.Cut(e.Artifacts[0].URL, "#"); inside {
			c.Download = archive
		}
		c.Numbers = slices.Concat(c.Recomputed, c.Stated)
		cards = append(cards, c)
	}
	var refused []refusedCard
	for _, p := range b.Pending {
		refused = append(refused, refusedCard{p, fmt.Sprintf("%.500s", p.capability), fmt.Sprintf("%.100s", p.issuer)})
	}
	var out bytes.Buffer
	err := layouts[b.PageVersion].page.Execute(&out, map[string]any{"Protocol": b.Protocol, "Cards": cards, "Pending": refused})
	return out.Bytes(), err
}
