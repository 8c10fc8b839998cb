package vac

import (
	"math"

	"github.com/naysay/naysay/vac/internal/pymath"
)

// crashkitVariance recomputes stability and vulnerability from repeated runs of each task.
var crashkitVariance = profile{name: "crashkit-variance-v1", required: []string{"artifact"}, recompute: recomputeVariance}

func recomputeVariance(c *check) {
	artifact := c.load("artifact").object()
	tasks := artifact.get("per_task").objects().nonEmpty()
	var flaky, weight, failedWeight int
	var risk pymath.Sum
	fewest, most := math.Inf(1), 0.0
	for task := range tasks.elements() {
		runs := task.get("runs").integer(1, maxCount)
		passes := task.get("passes").integer(0, runs)
		w := weightOf(task, passes < runs)
		rate := task.get("pass_rate").as(RawAggregateMismatch)
		c.attempt(func() {
			if want := pymath.Ratio(passes, runs, 4); pymath.Round(rate.number(), 4) != want {
				rate.follows(want)
			}
		})
		task.get("flaky").follows(0 < passes && passes < runs)
		task.get("ever_failed").follows(passes < runs)
		flaky, weight, failedWeight = flaky+tally(0 < passes && passes < runs), weight+w, failedWeight+w*tally(passes < runs)
		risk.AddFloat(float64(w) * (runs - passes) / runs)
		fewest, most = min(fewest, runs), max(most, runs)
	}
	c.count("n_tasks", tasks.len())
	c.count("flaky_cases", flaky)
	c.field("stability", pymath.Ratio(tasks.len()-flaky, tasks.len(), 4))
	c.field("mean_vulnerability", pymath.Ratio(risk.Over(1), float64(weight), 4))
	c.field("worst_case_vulnerability", pymath.Ratio(failedWeight, weight, 4))
	metrics := artifact.get("metrics").object()
	for _, f := range c.pool {
		metrics.get(f.name).follows(f.value)
	}
	if n := artifact.get("n"); fewest != most || !n.value.Is(most) {
		n.as(RawAggregateMismatch).refuse("is %s, but not every task has that many runs", n.value)
	}
	if c.spec.has("expect") {
		c.attempt(c.expect)
	}
}
