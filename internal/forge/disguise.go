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

// A costume puts one guise on some cells of a column. Each still seems to say what it did.
type costume struct {
	field   *field
	tampers []*tamper.Tamper
}

// A claim is a number, in all the places that state it.
type claim []*field

// These bound the search: the claims that are varied, and the runs for all costumes together.
const mostClaims, mostCostumeRuns = 24, 6000

// disguise looks for a costume that takes rows out of a count, so that another number passes:
// re-case every failed label, and the score becomes 0. Each half is refused alone.
func (c *examination) disguise() {
	costumes := c.costumes()
	outputs := make([]string, len(costumes))
	worn := make([]bool, len(costumes))
	aboutNumbers := map[string]bool{}
	for _, f := range c.fields {
		for _, lie := range f.refused {
			if f.node != nil && f.node.Kind == document.Number && len(costumes) > 0 {
				for _, complaint := range c.complaints(c.ask(together(lie)).Output) {
					aboutNumbers[complaint] = true
				}
			}
		}
	}
	c.each("disguises", len(costumes), func(i int) {
		answer := c.ask(together(costumes[i].tampers...))
		// If the verifier says why, and never says that of a false number, no number will cure it.
		said := c.complaints(answer.Output)
		curable := len(said) == 0 || slices.ContainsFunc(said, func(complaint string) bool { return aboutNumbers[complaint] })
		outputs[i], worn[i] = answer.Output, answer.Verdict == detector.Refused && curable
	})
	type search struct {
		costume
		claims  []claim
		guesses [][]*tamper.Tamper
	}
	var searches []search
	runs, left := 0, 0
	for i, costume := range costumes {
		if !worn[i] {
			continue
		}
		claims := c.claims(costume)
		guesses := guess(claims, len(costume.tampers), outputs[i])
		if runs += len(guesses); runs > mostCostumeRuns {
			left++
		} else {
			searches = append(searches, search{costume, claims, guesses})
		}
	}
	if left > 0 {
		c.note("%d of %d disguises were not paired with other numbers, at a limit of %d runs", left, left+len(searches), mostCostumeRuns)
	}
	found := make([][]*tamper.Tamper, len(searches))
	c.each("disguises", len(searches), func(i int) {
		s := searches[i]
		numbers := c.followRefusals(s.costume, s.claims)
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
	// One is enough for each field and guise. A score of 0 says the most.
	shown := map[string]bool{}
	for _, zero := range []bool{true, false} {
		for i, tampers := range found {
			if tampers != nil && !shown[tampers[0].Shape()] && zero == (number(tampers[len(tampers)-1].Literal) == 0) {
				shown[tampers[0].Shape()] = true
				c.expose(searches[i].field, tampers[0].Class, tampers...)
			}
		}
	}
}

// complaints returns the gist of each line of a refusal, but for those that the verifier prints whatever the fault.
func (c *examination) complaints(output string) (gists []string) {
	for line := range strings.Lines(output) {
		if g := gist(line); g != "" && !slices.Contains(c.boilerplate, g) {
			gists = append(gists, g)
		}
	}
	return gists
}

// forges reports whether some numbers, false by themselves, pass beside a costume.
func (c *examination) forges(costume, numbers []*tamper.Tamper) bool {
	return c.accepts(slices.Concat(costume, numbers)...) && c.verdict(numbers...) == detector.Refused
}

// costumes returns those for each bound column of labels or booleans, the likeliest guise first.
func (c *examination) costumes() (all []costume) {
	for _, guise := range tamper.Guises[:3] {
		seen := map[string]bool{}
		for _, f := range c.fields {
			shape := f.file.Name + "#" + f.node.Shape()
			if len(f.refused) == 0 || f.node == nil || f.free != "" || c.closed[f.file.Name] || seen[shape] || !strings.Contains(f.node.Shape(), "*") ||
				f.node.Kind != document.Bool && (!tamper.IsLabel(f.node) || guise.Class == tamper.Retype) {
				continue
			}
			seen[shape] = true
			for _, cells := range subsets(f) {
				var tampers []*tamper.Tamper
				for _, cell := range cells {
					if t := f.file.Disguised(cell, guise, cell.Literal()); t != nil {
						tampers = append(tampers, t)
					}
				}
				if len(tampers) > 0 {
					all = append(all, costume{f, tampers})
				}
			}
		}
	}
	return all
}

// subsets divides a column by each label or boolean of its rows, its own among them. The whole comes last.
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

// claims groups the bound numbers outside a costume's own rows: by name and value, and then by value alone.
func (c *examination) claims(costume costume) (all []claim) {
	table := costume.field.node.Shape()
	table = table[:strings.LastIndexByte(table, '*')]
	groups, order := map[string]claim{}, map[string]int{}
	for i, f := range c.fields {
		if len(f.refused) == 0 || f.node == nil || f.node.Kind != document.Number || f.file == costume.field.file && strings.HasPrefix(f.node.Shape(), table+"*") {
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
		if len(all) < mostClaims && !slices.ContainsFunc(all, func(other claim) bool { return slices.Equal(other, groups[key]) }) {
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

// become returns the tampers that give a claim another value, each place keeping its way of writing numbers.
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

// guess returns what the claims might become once some rows count for nothing: each alone, and then several at 0.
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

// followRefusals lets the verifier do the sums. Where a line of its refusal has a claim's number
// and one other, the claim becomes that other, until it has no more to complain of.
func (c *examination) followRefusals(costume costume, claims []claim) (numbers []*tamper.Tamper) {
	const steps = 6
	for range steps {
		var next []*tamper.Tamper
		for line := range strings.Lines(c.ask(together(slices.Concat(costume.tampers, numbers)...)).Output) {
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
		if c.forges(costume.tampers, numbers) {
			return numbers
		}
	}
	return nil
}
