package vac

import (
	"regexp"
	"strconv"

	"github.com/naysay/naysay/vac/internal/pymath"
)

// Match Unicode's digits and white space, so that a false headline cannot escape the check by using
// look-alikes.
const (
	digits = `(\p{Nd}+)`
	spaces = `[\s\v\x1c-\x1f\x85\p{Z}]+`
)

// A figure is one number of a headline, and what it must be.
type figure struct {
	name string
	want float64
	// percent is set if it is written as a percentage, and compared as a fraction to three places.
	percent bool
}

// render checks every headline in the check's optional rendered report. figures has the expected number
// for each group of the pattern.
func (c *check) render(pattern *regexp.Regexp, example string, figures ...figure) {
	if !c.spec.has("render") {
		return
	}
	c.attempt(func() {
		path, text := c.loadText("render")
		at := pattern.FindSubmatchIndex(text)
		if at == nil {
			c.stop(ArtifactUnparsable, path, "it has no headline of the form %q", example)
		}
		for ; at != nil; at = pattern.FindSubmatchIndex(text) {
			for i, f := range figures {
				written := text[at[2*i+2]:at[2*i+3]]
				stated, err := strconv.ParseFloat(string(written), 64)
				if f.percent {
					stated = pymath.Round(stated/100, 3)
				}
				if err != nil || stated != f.want {
					c.refuse(RawAggregateMismatch, path, "the headline %.100q has %.30s for %s, but the rows give %s", text[at[0]:at[1]], written, f.name, show(f.want))
				}
			}
			// Resume just after the last number, since the "**" that closes one headline may open the
			// next.
			text = text[at[len(at)-1]:]
		}
	})
}
