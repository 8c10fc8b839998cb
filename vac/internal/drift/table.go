package drift

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/naysay/naysay/vac/internal/pymath"
)

// Prose is a fixed paragraph of the page. It is the issuer's wording, so only its SHA-256 is kept here.
type Prose string

// Paragraphs are the page's three fixed texts: where it comes from, what the smallest detectable change
// means, and the end of the note on the reliability floor.
var Paragraphs = [3]Prose{
	"c9287fd5d9a266989a9f8dc10ca02e6151ac67a2641c1fcba1fbbd022a35ea33",
	"f9fce5fe726704fa770cd51fd729a57f09718f2c44034f587f6a8e1457087126",
	"8596b90add457ac99d6a0f866167c31b942673316b3d35ddb8cc63566b936acb",
}

var icons = map[string]string{"regressed": "🔴", "improved": "🟢", "unchanged": "⚪", "baseline": "🔵"}

// FirstDifference compares page with the Markdown that the standings should give. It returns the first
// line that differs, or 0.
func (b *Board) FirstDifference(page []byte, rows []Row) (line int) {
	parts := []any{"# Latest standings — suite `" + b.Suite + "`\n\n", Paragraphs[0], "\n\n", Paragraphs[1], "\n\n"}
	if b.Floor != nil {
		parts = append(parts, "**Reliability floor** is "+pymath.Repr(*b.Floor), Paragraphs[2], "\n\n")
	}
	parts = append(parts, "| Model | Accuracy | Δ vs previous | Min detectable | Status |\n", "| --- | --- | --- | --- | --- |\n")
	for _, row := range rows {
		parts = append(parts, row.line())
	}
	at := 0
	here := func() int { return 1 + bytes.Count(page[:at], []byte("\n")) }
	for _, part := range parts {
		switch part := part.(type) {
		case string:
			if !bytes.HasPrefix(page[at:], []byte(part)) {
				return here()
			}
			at += len(part)
		case Prose:
			rest, _, _ := bytes.Cut(page[at:], []byte("\n"))
			if fmt.Sprintf("%x", sha256.Sum256(rest)) != string(part) {
				return here()
			}
			at += len(rest)
		}
	}
	if at < len(page) {
		return here()
	}
	return 0
}

func (r Row) line() string {
	cells := []string{r.Label, "—", "—", "—", "⚫ no runs yet"}
	if r.last != nil {
		cells[1], cells[4] = fmt.Sprintf("%.1f%%", r.last.Accuracy*100), icons[r.Verdict]+" "+r.Verdict
	}
	if r.delta != nil {
		cells[2] = fmt.Sprintf("%+.1f pts", *r.delta*100)
	}
	if r.graded() {
		cells[3] = fmt.Sprintf("±%.1f", 100/r.last.Graded)
	}
	if r.belowFloor() {
		cells[3] += " ⚠ below floor"
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}
