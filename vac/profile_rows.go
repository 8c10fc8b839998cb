package vac

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/naysay/naysay/vac/internal/jsondoc"
	"github.com/naysay/naysay/vac/internal/pymath"
)

// rowsAggregate recomputes, by the check's own recipes, numbers from any array of rows.
var rowsAggregate = profile{name: "rows-aggregate-v1", required: []string{"artifact"}, recompute: recomputeRows}

// A recipe says how one number follows from the rows.
type recipe struct {
	spec            operand
	name, op, field string
	// places is nil if the number is not rounded.
	places *float64
}

// A column sums up the values under one key, in a single pass over the rows.
type column struct {
	booleans, trues, numbers int
	sum                      pymath.Sum
	least, greatest          float64
}

func recomputeRows(c *check) {
	rows := c.load("artifact")
	if rows.value.Kind() != jsondoc.Array {
		key := c.spec.get("rows_key").as(ArtifactUnparsable)
		rows = rows.object().get(key.text())
	}
	rows.objects().nonEmpty()
	var recipes []recipe
	columns := map[string]*column{}
	for name, spec := range c.spec.get("recompute").object().nonEmpty().members() {
		recipes = append(recipes, recipe{spec: spec, name: name})
	}
	slices.SortFunc(recipes, func(a, b recipe) int { return strings.Compare(a.name, b.name) })
	for i := range recipes {
		if recipes[i].read(c); recipes[i].op != "count" {
			columns[recipes[i].field] = &column{least: math.Inf(1), greatest: math.Inf(-1)}
		}
	}
	for row := range rows.elements() {
		for key, value := range row.value.Members() {
			if column := columns[key]; column != nil {
				column.add(value)
			}
		}
	}
	for _, r := range recipes {
		c.addField(r.apply(c, rows, columns[r.field]))
	}
	c.expect()
}

func (r *recipe) read(c *check) {
	if r.op = r.spec.object().get("op").oneOf("count", "rate_true", "sum", "mean", "min", "max"); r.op != "count" {
		r.field = r.spec.get("field").text()
	}
	if places := r.spec.get("round"); places.given() {
		r.places, c.accounted[places.value] = new(places.integer(math.Inf(-1), math.Inf(1))), true
	}
}

func (c *column) add(value jsondoc.Value) {
	switch value.Kind() {
	case jsondoc.Bool:
		c.booleans, c.trues = c.booleans+1, c.trues+tally(value.True())
	case jsondoc.Number:
		x := value.Float()
		c.numbers, c.least, c.greatest = c.numbers+1, min(c.least, x), max(c.greatest, x)
		c.sum.Add(value)
	}
}

// maxRounding is the largest relative change that rounding may make. Beyond it, the rounding is reported
// as unbound.
const maxRounding = 0.01

func (r recipe) apply(c *check, rows operand, column *column) fact {
	n := rows.len()
	if r.op == "count" {
		return fact{name: r.name, value: float64(n), basis: fmt.Sprintf("count of %d rows", n)}
	}
	// If some rows lack a value of the right type, go through them again to refuse the first such row.
	if r.op == "rate_true" && column.booleans < n {
		list(rows.as(RawAggregateMismatch), func(row operand) bool { return row.get(r.field).boolean() })
	}
	if r.op != "rate_true" && column.numbers < n {
		list(rows.as(RawAggregateMismatch), func(row operand) float64 { return row.get(r.field).number() })
	}
	exact := map[string]float64{
		"rate_true": float64(column.trues) / float64(n), "sum": column.sum.Over(1), "mean": column.sum.Over(n), "min": column.least, "max": column.greatest,
	}[r.op]
	f := fact{name: r.name, value: exact, basis: fmt.Sprintf("%s of %s over %d rows", r.op, show(r.field), n)}
	if r.places != nil {
		f.value, f.basis = pymath.Round(exact, *r.places), fmt.Sprintf("%s, to %v places", f.basis, *r.places)
	}
	switch places := r.spec.get("round"); {
	case math.IsInf(f.value, 0) || math.IsNaN(f.value):
		r.spec.as(RawAggregateMismatch).stop("gives a number too large for a 64-bit float")
	case f.value == exact:
	case r.op == "rate_true" && *r.places <= 0:
		places.stop("is %s, which turns a rate of %s into %s", places.value, show(exact), show(f.value))
	case math.Abs(f.value-exact) > maxRounding*math.Abs(exact):
		c.unbound(places, "it turns %s into %s", show(exact), show(f.value))
	}
	return f
}
