package forge

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/detector"
	"github.com/naysay/naysay/internal/forge/document"
	"github.com/naysay/naysay/internal/forge/tamper"
)

// A disguise respells some cells of one column in the same way, such as "failed" as "Failed". To a person,
// each cell still says the same.
type disguise struct {
	field   *field
	tampers []*tamper.Tamper
}

// A claim is one number, as the list of fields that state it.
type claim []*field

// Limits of the search: the claims that are varied for one disguise, and the runs for all disguises
// together.
const maxClaims, maxDisguiseRuns = 24, 6000

// tryDisguises looks for a disguise that makes the verifier skip some rows, so that a false number passes:
// write every "failed" as "Failed", and claim that there are 0 failures. The verifier refuses either edit
// alone.
func (c *inputCase) tryDisguises() {
	disguises := c.disguises()
	outputs := make([]string, len(disguises))
	promising := make([]bool, len(disguises))
	aboutNumbers := map[string]bool{}
	for _, f := range c.fields {
		for _, lie := range f.refused {
			if f.node != nil && f.node.Kind == document.Number && len(disguises) > 0 {
				for _, complaint := range c.errorPatterns(c.ask(together(lie)).Output) {
					aboutNumbers[complaint] = true
				}
			}
		}
	}
	c.each("disguises", len(disguises), func(i int) {
		answer := c.ask(together(disguises[i].tampers...))
		// Changing a number can help only if the verifier refused the disguise without a message, or with
		// one that it also gives for a false number.
		said := c.errorPatterns(answer.Output)
		numberMayHelp := len(said) == 0 || slices.ContainsFunc(said, func(complaint string) bool { return aboutNumbers[complaint] })
		outputs[i], promising[i] = answer.Output, answer.Verdict == detector.Refused && numberMayHelp
	})
	type search struct {
		disguise
		claims  []claim
		guesses [][]*tamper.Tamper
	}
	var searches []search
	runs, left := 0, 0
	for i, disguise := range disguises {
		if !promising[i] {
			continue
		}
		claims := c.claims(disguise)
		guesses := guess(claims, len(disguise.tampers), outputs[i])
		if runs += len(guesses); runs > maxDisguiseRuns {
			left++
		} else {
			searches = append(searches, search{disguise, claims, guesses})
		}
	}
	if left > 0 {
		c.note("%d of %d disguises were not paired with other numbers, at a limit of %d runs", left, left+len(searches), maxDisguiseRuns)
	}
	found := make([][]*tamper.Tamper, len(searches))
	c.each("disguises", len(searches), func(i int) {
		s := searches[i]
		numbers := c.followRefusals(s.disguise, s.claims)
		for _, guess := range s.guesses {
			if numbers == nil && c.forges(s.tampers, guess) {
				numbers = guess
			}
		}
		if numbers != nil {
			numbers = minimal(numbers, func(fewer []*tamper.Tamper) bool { return c.forges(s.tampers, fewer) })
			found[i] = append(minimal(s.tampers, func(fewer []*tamper.Tamper) bool { return c.forges(fewer, numbers) }), numbers...)
		}
	})
	// Report one forgery for each field and spelling. Prefer one that sets a number to 0, which is the
	// most striking.
	shown := map[string]bool{}
	for _, zero := range []bool{true, false} {
		for i, tampers := range found {
			if tampers != nil && !shown[tampers[0].Shape()] && zero == (number(tampers[len(tampers)-1].Literal) == 0) {
				shown[tampers[0].Shape()] = true
				c.recordFailOpen(searches[i].field, tampers[0].Class, tampers...)
			}
		}
	}
}

// errorPatterns returns the messagePattern of each line of a refusal, except for the lines that the
// verifier prints whatever the fault.
func (c *inputCase) errorPatterns(output string) (patterns []string) {
	for line := range strings.Lines(output) {
		if g := messagePattern(line); g != "" && !slices.Contains(c.boilerplate, g) {
			patterns = append(patterns, g)
		}
	}
	return patterns
}

// forges reports whether the false numbers are refused alone, but accepted together with the disguise.
func (c *inputCase) forges(disguise, numbers []*tamper.Tamper) bool {
	return c.accepts(slices.Concat(disguise, numbers)...) && c.verdict(numbers...) == detector.Refused
}

// disguises returns the disguises to try for each bound column of labels or booleans, the likeliest
// spelling first.
func (c *inputCase) disguises() (all []disguise) {
	for _, spelling := range tamper.Spellings[:3] {
		seen := map[string]bool{}
		for _, f := range c.fields {
			shape := f.file.Name + "#" + f.node.Shape()
			if len(f.refused) == 0 || f.node == nil || f.free != "" || c.unsealable[f.file.Name] || seen[shape] || !strings.Contains(f.node.Shape(), "*") ||
				f.node.Kind != document.Bool && (!tamper.IsLabel(f.node) || spelling.Class == tamper.Retype) {
				continue
			}
			seen[shape] = true
			for _, cells := range subsets(f) {
				var tampers []*tamper.Tamper
				for _, cell := range cells {
					if t := f.file.Disguised(cell, spelling, cell.Literal()); t != nil {
						tampers = append(tampers, t)
					}
				}
				if len(tampers) > 0 {
					all = append(all, disguise{f, tampers})
				}
			}
		}
	}
	return all
}

// subsets returns the sets of cells of a column that are worth disguising together: those whose rows share
// a label or a boolean, in this column or another. The last set is the whole column.
func subsets(f *field) (all [][]*document.Node) {
	column := f.file.Column(f.node)
	if f.file.Labels(f.node) == nil {
		return nil
	}
	deciders := []*document.Node{f.node}
	if row := f.node.Parent; !row.IsTable() {
		deciders = row.Children
	}
	add := func(cells []*document.Node) {
		if len(cells) > 0 && !slices.ContainsFunc(all, func(other []*document.Node) bool { return slices.Equal(other, cells) }) {
			all = append(all, cells)
		}
	}
	for _, decider := range deciders {
		labels := f.file.Labels(decider)
		if decider != f.node && (decider.Kind != document.Bool && !tamper.IsLabel(decider) || len(labels) > 3) {
			continue
		}
		for _, label := range labels {
			add(slices.DeleteFunc(slices.Clone(column), func(cell *document.Node) bool {
				if decider != f.node {
					cell = cell.Parent.Child(decider.Key)
				}
				return cell == nil || cell.Value != label
			}))
		}
	}
	add(column)
	return all
}

// claims returns the bound numbers outside the table that a disguise edits. Fields count as one claim if
// they have the same name and value or, as a second choice, just the same value.
func (c *inputCase) claims(disguise disguise) (all []claim) {
	table := disguise.field.node.Shape()
	table = table[:strings.LastIndexByte(table, '*')]
	groups, order := map[string]claim{}, map[string]int{}
	for i, f := range c.fields {
		if len(f.refused) == 0 || f.node == nil || f.node.Kind != document.Number || f.file == disguise.field.file && strings.HasPrefix(f.node.Shape(), table+"*") {
			continue
		}
		value := strconv.FormatFloat(number(f.node.Value), 'g', -1, 64)
		for kind, key := range []string{f.node.Name() + "=" + value, value} {
			if groups[key] == nil {
				order[key] = (2*strings.Count(f.node.Shape(), "*")+kind)*len(c.fields) + i
			}
			groups[key] = append(groups[key], f)
		}
	}
	for _, key := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int { return cmp.Compare(order[a], order[b]) }) {
		if len(all) < maxClaims && !slices.ContainsFunc(all, func(other claim) bool { return slices.Equal(other, groups[key]) }) {
			all = append(all, groups[key])
		}
	}
	return all
}

func number(literal string) float64 {
	x, _ := strconv.ParseFloat(literal, 64)
	return x
}

func (c claim) value() float64 { return number(c[0].node.Value) }

// become returns the tampers that set every field of a claim to x. A field written with a decimal point
// keeps one.
func (c claim) become(x float64) (tampers []*tamper.Tamper) {
	for _, f := range c {
		literal := strconv.FormatFloat(x, 'f', -1, 64)
		if strings.Contains(f.node.Value, ".") && !strings.Contains(literal, ".") {
			literal += ".0"
		}
		if x != c.value() {
			tampers = append(tampers, f.file.Set(tamper.Change, f.node, literal))
		}
	}
	return tampers
}

var numeral = regexp.MustCompile(`-?\b\d+(\.\d+)?\b`)

// numbersIn returns the first few distinct numbers of a verifier's output.
func numbersIn(output string) (numbers []float64) {
	for _, text := range numeral.FindAllString(output, 20) {
		if x := number(text); !slices.Contains(numbers, x) && len(numbers) < 6 {
			numbers = append(numbers, x)
		}
	}
	return numbers
}

func compatible(a, b []*tamper.Tamper) bool {
	return !slices.ContainsFunc(a, func(t *tamper.Tamper) bool { return slices.ContainsFunc(b, t.Conflicts) })
}

// guess returns the values that the claims might take once the verifier skips some rows: first for each
// claim alone, and then for two or three claims set to 0 together.
func guess(claims []claim, rows int, output string) (guesses [][]*tamper.Tamper) {
	var zeros [][]*tamper.Tamper
	for _, claim := range claims {
		x := claim.value()
		values := []float64{0, 1}
		if whole := !strings.Contains(claim[0].node.Value, "."); whole {
			values = []float64{0, max(0, x-float64(rows)), x + float64(rows)}
		} else if x > 1 {
			values = []float64{0, 100}
		}
		if said := numbersIn(output); slices.Contains(said, x) {
			values = append(values, said...)
		}
		for i, value := range values {
			if tampers := claim.become(value); tampers != nil && slices.Index(values, value) == i {
				guesses = append(guesses, tampers)
			}
		}
		if zero := claim.become(0); zero != nil && len(zeros) < 6 {
			zeros = append(zeros, zero)
		}
	}
	for i, a := range zeros {
		for j, b := range zeros[:i] {
			if !compatible(a, b) {
				continue
			}
			guesses = append(guesses, slices.Concat(b, a))
			for _, third := range zeros[:j] {
				if compatible(third, slices.Concat(a, b)) {
					guesses = append(guesses, slices.Concat(third, b, a))
				}
			}
		}
	}
	return guesses
}

// followRefusals reads the right numbers from the verifier's messages, such as "expected 0, got 3". If a
// line has a claim's value and one other number, it sets the claim to that other number, and repeats until
// the input is accepted. It returns nil if that never happens.
func (c *inputCase) followRefusals(disguise disguise, claims []claim) (numbers []*tamper.Tamper) {
	const steps = 6
	for range steps {
		var next []*tamper.Tamper
		for line := range strings.Lines(c.ask(together(slices.Concat(disguise.tampers, numbers)...)).Output) {
			said := numbersIn(line)
			for _, claim := range claims {
				if i := slices.Index(said, claim.value()); next == nil && i >= 0 && len(said) == 2 && compatible(numbers, claim.become(said[1-i])) {
					next = claim.become(said[1-i])
				}
			}
		}
		if numbers = append(numbers, next...); next == nil {
			break
		}
		if c.forges(disguise.tampers, numbers) {
			return numbers
		}
	}
	return nil
}
