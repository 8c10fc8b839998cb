package vac

import (
	"maps"
	"regexp"
	"slices"
)

// certlab counts an agent's verdicts on seeded defects.
var certlab = profile{name: "certlab-bundle-v1", required: []string{"artifact"}, optional: []string{"render"}, recompute: recomputeCertlab}

var certlabHeadline = regexp.MustCompile(`\*\*` + digits + `/` + digits + ` seeded defects fixed\*\*`)

func recomputeCertlab(c *check) {
	artifact := c.load("artifact").object()
	verdicts := artifact.get("verdicts").objects().nonEmpty()
	knownSchema(artifact)
	var fixed, policyOK, testsOK int
	modes := map[string]int{}
	for verdict := range verdicts.elements() {
		isFixed, policy, tests := verdict.get("fixed").boolean(), verdict.get("policy_ok").boolean(), verdict.get("tests_ok").boolean()
		if isFixed && !(policy && tests) {
			verdict.as(RawAggregateMismatch).refuse("is fixed, although its policy_ok or its tests_ok is false")
		}
		fixed, policyOK, testsOK = fixed+tally(isFixed), policyOK+tally(policy), testsOK+tally(tests)
		if mode := verdict.get("failure_mode"); mode.given() {
			if name := mode.str(); isText(mode.value) {
				modes[name]++
			}
		}
	}
	c.count("verdicts", verdicts.len())
	c.count("fixed", fixed)
	c.count("policy_ok", policyOK)
	c.count("tests_ok", testsOK)
	for _, mode := range slices.Sorted(maps.Keys(modes)) {
		// Skip a failure mode that has the name of a field, such as "fixed". It would give that field a
		// second value.
		if _, taken := c.fields[mode]; !taken {
			c.offer(mode, float64(modes[mode]))
		}
	}
	c.attempt(c.expect)
	c.stamp(artifact.get("taskset_hash"), "taskset_hash")
	c.stamp(artifact.get("prompt_hash"), "prompt_hash")
	c.stampCommit(artifact.get("harness_commit"))
	c.render(certlabHeadline, "**5/6 seeded defects fixed**",
		figure{name: "fixed", want: float64(fixed)}, figure{name: "verdicts", want: float64(verdicts.len())})
}
