package vac

import (
	"maps"
	"regexp"

	"github.com/naysay/naysay/vac/internal/pymath"
)

// evalmut recomputes the mutation score of an evaluation suite, and its lists of holes: the mutations that
// it judged wrongly.
var evalmut = profile{name: "evalmut-run-v1", required: []string{"artifact"}, optional: []string{"catalog", "fixtures", "render"}, recompute: recomputeEvalmut}

var (
	outcomes    = []string{"caught", "missed", "flagged", "error", "na"}
	holeClasses = []string{"vacuous", "blind", "coverage_gap", "brittle", "error"}
	// holeOfMiss maps an operator's type to the class of hole that a missed mutation belongs to.
	holeOfMiss = map[string]string{"sanity": "vacuous", "kill": "blind", "diagnostic": "coverage_gap"}

	evalmutHeadline = regexp.MustCompile(`mutation score` + spaces + `([\p{Nd}.]+)%` + spaces + `\(` + digits + ` caught / ` + digits + ` applied; ` + digits + ` n/a\)`)
)

func recomputeEvalmut(c *check) {
	artifact := c.load("artifact").object()
	rows, stated, statedHoles := artifact.get("results").objects(), artifact.get("tally").object(), artifact.get("holes").object()
	counts, operators, holes := map[string]int{}, map[id]bool{}, map[string][]operand{}
	for row := range rows.elements() {
		operators[row.get("operator_id").id()] = true
		outcome := row.get("outcome").oneOf(outcomes...)
		counts[outcome]++
		polarity := row.get("polarity").as(RawAggregateMismatch)
		switch outcome {
		case "missed":
			polarity.must("defect", "a row that was missed has")
			class := holeOfMiss[row.get("op_type").oneOf("sanity", "kill", "diagnostic")]
			holes[class] = append(holes[class], row)
		case "flagged":
			polarity.must("equivalent", "a row that was flagged has")
			holes["brittle"] = append(holes["brittle"], row)
		case "error":
			holes["error"] = append(holes["error"], row)
		}
	}
	for _, outcome := range outcomes {
		stated.get(outcome).follows(counts[outcome])
		c.count(outcome, counts[outcome])
	}
	applied := counts["caught"] + counts["missed"] + counts["flagged"]
	if applied == 0 {
		rows.stop("has no mutation that was applied, so there is no score")
	}
	score := float64(counts["caught"]) / float64(applied)
	artifact.get("score").follows(score)
	for _, class := range holeClasses {
		c.attempt(func() {
			listed := statedHoles.get(class).as(RawAggregateMismatch)
			if !maps.Equal(multiset(list(listed, operand.object)), multiset(holes[class])) {
				listed.refuse("is not the %d rows of that class, whole", len(holes[class]))
			}
		})
		if class != "error" {
			c.count(class, len(holes[class]))
		}
	}
	c.count("applied", applied)
	c.count("results", rows.len())
	c.field("score_3", pymath.Round(score, 3))
	c.count("operators_exercised", len(operators))
	c.offer("score", score)
	if c.spec.has("fixtures") {
		c.attempt(func() { checkFixtures(c, rows) })
	}
	if c.spec.has("catalog") {
		c.attempt(func() { checkCatalog(c, rows) })
	}
	c.render(evalmutHeadline, "mutation score 75.0% (3 caught / 4 applied; 2 n/a)",
		figure{name: "the score", want: pymath.Round(score, 3), percent: true}, figure{name: "caught", want: float64(counts["caught"])},
		figure{name: "applied", want: float64(applied)}, figure{name: "n/a", want: float64(counts["na"])})
	c.attempt(c.expect)
}

func multiset(rows []operand) map[string]int {
	set := map[string]int{}
	for _, row := range rows {
		set[string(row.value.Canonical(nil))]++
	}
	return set
}

// index returns an array's objects by the text under key, which must be unique.
func index(objects operand, key string) map[string]operand {
	all := map[string]operand{}
	for object := range objects.elements() {
		name := object.get(key).text()
		if _, repeated := all[name]; repeated {
			object.stop("repeats the %s %s", key, show(name))
		}
		all[name] = object
	}
	return all
}

func checkFixtures(c *check, rows operand) {
	fixtures := c.load("fixtures").object()
	fixtures.get("manifest_version").as(UnknownProfile).must(1, "the only one known is")
	cases := fixtures.get("cases").objects()
	fixtures.get("case_count").follows(cases.len())
	names := index(cases, "name")
	for row := range rows.as(RawAggregateMismatch).elements() {
		if _, ok := names[row.get("case_name").text()]; !ok {
			row.stop("is about the case %s, which %s does not have", row.get("case_name").value, fixtures.file.path)
		}
	}
}

func checkCatalog(c *check, rows operand) {
	catalog := c.load("catalog").objects()
	var rules []func()
	for entry := range catalog.elements() {
		rules = append(rules, func() {
			entry.get("id").text()
			entry.get("real_origin").text()
		})
	}
	c.together(rules...)
	keys := []string{"family", "polarity", "op_type"}
	entries, traits := index(catalog, "id"), map[string][]string{}
	c.count("operators", catalog.len())
	for row := range rows.as(RawAggregateMismatch).elements() {
		name := row.get("operator_id").value.Text()
		entry, ok := entries[name]
		if !ok {
			row.refuse("is by the operator %s, which %s does not have", row.get("operator_id").value, catalog.file.path)
			continue
		}
		for i, key := range keys {
			if len(traits[name]) == i {
				traits[name] = append(traits[name], entry.get(key).text())
			}
			row.get(key).must(traits[name][i], "the catalog has")
		}
	}
}
