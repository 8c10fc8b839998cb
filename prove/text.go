package prove

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unicode"
)

// String returns the certificate for a person to read. The verdict comes last.
func (c *Certificate) String() string {
	lines := []string{"Bounds"}
	for _, b := range c.Bounds {
		lines = append(lines, b.lines("  ")...)
	}
	if c.Bridge != nil && !reflect.DeepEqual(c.Bridge.Bounds, c.Bounds) {
		lines = append(lines, "", "Bounds of the bridge")
		for _, b := range c.Bridge.Bounds {
			lines = append(lines, b.lines("  ")...)
		}
	}
	lines = append(lines, "", "What this does not prove")
	for _, limit := range c.DoesNotProve {
		lines = append(lines, "  - "+limit)
	}
	lines = append(lines, "", row("theorem", "%s", c.Theorem))
	if len(c.Universes) > 0 {
		lines = append(lines, c.findings()...)
	}
	if lines = append(lines, ""); c.Proved {
		lines = append(lines, "PROVED within these bounds")
	}
	for _, r := range c.Reasons {
		lines = append(lines, fmt.Sprintf("NOT PROVED (%s): %s", r.Name, r.Detail))
	}
	var out strings.Builder
	for _, line := range lines {
		for _, r := range line {
			// Escape control characters, so that a state or a name cannot take over a terminal or fake a
			// line.
			if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
				fmt.Fprintf(&out, `\u%04x`, r)
			} else {
				out.WriteRune(r)
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}

// row pads its label, and groups the digits of its counts.
func row(label, format string, args ...any) string {
	for i, arg := range args {
		if n, ok := arg.(uint64); ok {
			args[i] = grouped(n)
		}
	}
	return fmt.Sprintf("%-10s", label) + fmt.Sprintf(format, args...)
}

func (c *Certificate) findings() []string {
	lines := []string{row("states", "%v walked, of %v by formula; %v dishonest", c.States.Enumerated, c.States.Formula, c.Dishonest)}
	for _, u := range c.Universes {
		if len(c.Universes) > 1 {
			lines = append(lines, row("", "in %s: %v walked, %v dishonest, %v accepted", u.Name, u.States.Enumerated, u.Dishonest, u.Accepted))
		}
	}
	example := func(what string, state []byte) {
		if state != nil {
			lines = append(lines, row("", "%s: %s", what, state))
		}
	}
	lines = append(lines, row("verifier", "accepts %v, of which %v dishonest; refuses %v honest", c.Accepted, c.AcceptedDishonest, c.HonestRefused))
	example("counterexample", c.Counterexample)
	example("honest, but refused", c.RefusedExample)
	for _, control := range c.Controls {
		lines = append(lines, row("control", "%s accepts %v, of which %v dishonest", control.Name, control.Accepted, control.AcceptedDishonest))
		example("counterexample", control.Counterexample)
	}
	if b := c.Bridge; b != nil {
		lines = append(lines, row("bridge", "the real code ran on %v states, accepts %v, and disagrees on %v", b.States, b.Accepted, b.Disagreements))
		example("disagreement", b.Counterexample)
	}
	return lines
}

func (b Bounds) lines(indent string) []string {
	line := b.Is
	if only, listed := strings.CutPrefix(line, oneOf); listed && b.States == 1 {
		line = "just " + only
	} else if b.Parts != nil {
		line += " (" + grouped(b.States) + " in all)"
	}
	if b.Name != "" {
		line = b.Name + ": " + line
	}
	lines := []string{indent + "- " + line}
	for _, part := range b.Parts {
		lines = append(lines, part.lines(indent+"  ")...)
	}
	return lines
}

func grouped(n uint64) string {
	if n == math.MaxUint64 {
		return "more than 2^53"
	}
	digits := strconv.FormatUint(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
