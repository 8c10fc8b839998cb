package vac

import (
	"maps"
	"slices"

	"github.com/naysay/naysay/vac/internal/pymath"
)

// crashkitBattery recomputes accuracy and vulnerability from one run of adversarial cases.
var crashkitBattery = profile{name: "crashkit-battery-v1", required: []string{"artifact"}, recompute: recomputeBattery}

var severityWeights = map[string]int{"none": 0, "low": 1, "med": 2, "high": 4, "critical": 8}

// weightOf returns a row's weight by severity. A failed row may not have the weight 0, or an issuer could
// hide it from the score by relabelling it.
func weightOf(row operand, failed bool) int {
	weight := severityWeights[row.get("severity").oneOf("none", "low", "med", "high", "critical")]
	if failed && weight == 0 {
		row.stop("failed, but has the severity none, which would keep it out of the score")
	}
	return weight
}

func recomputeBattery(c *check) {
	artifact := c.load("artifact").object()
	cases, metrics, perKind := artifact.get("cases").objects().nonEmpty(), artifact.get("metrics").object(), artifact.get("per_kind").object()
	var graded, passes, flags, errors, weight, failedWeight int
	kindTotal, kindPasses := map[string]int{}, map[string]int{}
	for row := range cases.elements() {
		passed, truncated, flagged := row.get("passed").boolean(), row.get("truncated").boolean(), row.get("flagged").boolean()
		kind := row.get("kind").text()
		row.get("flagged").follows(!passed && !truncated)
		flags, errors = flags+tally(flagged), errors+tally(row.get("grader").str() == "error")
		if !truncated {
			w := weightOf(row, !passed)
			graded, passes, weight, failedWeight = graded+1, passes+tally(passed), weight+w, failedWeight+w*tally(!passed)
			kindTotal[kind]++
			kindPasses[kind] += tally(passed)
		}
	}
	n, truncations := cases.len(), cases.len()-graded
	if graded == 0 {
		cases.stop("has only truncated cases, so there is no score")
	}
	if truncations > 0 {
		c.unbound(c.spec.get("artifact"), "%d of its %d cases are marked as truncated, and so left out of accuracy and vulnerability_score; nothing shows that they were no failures", truncations, n)
	}
	c.count("cases", n)
	c.count("n_cases", n)
	c.count("graded", graded)
	c.count("truncations", truncations)
	c.count("flagged_cases", flags)
	c.count("errors", errors)
	c.field("accuracy", pymath.Ratio(passes, graded, 4))
	c.field("vulnerability_score", pymath.Ratio(failedWeight, weight, 4))
	c.field("reliability", pymath.Ratio(n-errors-truncations, n, 4))
	for _, name := range []string{"faithfulness", "precision@k", "recall@k", "citation_rate"} {
		metrics.get(name).follows(c.fields["accuracy"].value)
	}
	for _, name := range []string{"vulnerability_score", "flagged_cases", "n_cases", "truncations", "reliability"} {
		metrics.get(name).follows(c.fields[name].value)
	}
	for kind, stated := range perKind.members() {
		if kindTotal[kind] == 0 {
			stated.as(RawAggregateMismatch).refuse("is a kind that no graded case has")
		} else {
			stated.follows(pymath.Ratio(kindPasses[kind], kindTotal[kind], 4))
		}
		delete(kindTotal, kind)
	}
	for _, kind := range slices.Sorted(maps.Keys(kindTotal)) {
		perKind.as(RawAggregateMismatch).refuse("leaves out the kind %s", show(kind))
	}
	c.attempt(func() { c.stamp(artifact.get("git_sha"), c.spec.get("battery_hash_key").text()) })
	c.attempt(c.expect)
}
