package registry

import (
	"bytes"
	_ "embed"
	"html/template"
	"strconv"
	"strings"
	"unicode"

	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/vac"
)

//go:embed page.html
var pageText string

// generator is in every page, and marks a file as one that a build may replace.
const generator = `<meta name="generator" content="naysay registry">`

var pageTemplate = template.Must(template.New("").Funcs(template.FuncMap{"text": visible}).Parse(pageText))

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
	Numbers []number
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
				c.Numbers = append(c.Numbers, number{name, claim})
			}
		}
		for _, claim := range e.result.Unbound {
			c.Numbers = append(c.Numbers, number{strings.TrimPrefix(claim.Pointer, "/results/summary/"), claim})
		}
		cards = append(cards, c)
	}
	var out bytes.Buffer
	err := pageTemplate.Execute(&out, map[string]any{"Protocol": b.Protocol, "Cards": cards, "Pending": b.Pending})
	return out.Bytes(), err
}
