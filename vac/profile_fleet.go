package vac

import (
	"iter"

	"github.com/naysay/naysay/vac/internal/pymath"
)

// fleet recomputes a board of detection rates from paired runs, one on each line of a file.
var fleet = profile{name: "fleet-board-v1", required: []string{"aggregate", "raw"}, recompute: recomputeFleet}

// A pair is a suite, and the defective model that it was run on.
type pair struct{ suite, member id }

func pairOf(row operand) pair { return pair{row.get("suite").id(), row.get("member").id()} }

func (p pair) String() string { return show(p.suite.String()) + " on " + show(p.member.String()) }

// detections sums up some lines.
type detections struct {
	n, detected, falseAlarms, members int
	// serials has the run numbers (the key "i") seen so far, and highest is the greatest. stated is set
	// once the board's row has been found.
	serials map[float64]bool
	highest float64
	stated  bool
}

func (d *detections) add(other *detections) {
	d.n, d.detected, d.falseAlarms, d.members = d.n+other.n, d.detected+other.detected, d.falseAlarms+other.falseAlarms, d.members+1
}

func (d *detections) stats() []fact {
	return []fact{
		{name: "n", value: float64(d.n)},
		{name: "detected", value: float64(d.detected)},
		{name: "false_alarms", value: float64(d.falseAlarms)},
		{name: "detection_rate", value: pymath.Ratio(d.detected, d.n, 3)},
		{name: "false_alarm_rate", value: pymath.Ratio(d.falseAlarms, d.n, 3)},
	}
}

func recomputeFleet(c *check) {
	var aggregate, rows operand
	var lines iter.Seq[operand]
	c.together(func() { aggregate = c.load("aggregate").object() }, func() { lines = c.loadLines("raw") })
	rows = aggregate.get("rows").objects().nonEmpty()
	knownSchema(aggregate)
	order, groups := groupLines(c, lines)
	for row := range rows.elements() {
		p := pairOf(row)
		switch group, row := groups[p], row.as(RawAggregateMismatch); {
		case group == nil:
			row.refuse("is about %s, which has no lines", p)
		case group.stated:
			row.refuse("repeats %s", p)
		default:
			group.stated = true
			for _, stat := range group.stats() {
				row.get(stat.name).follows(stat.value)
			}
		}
	}
	for _, p := range order {
		if !groups[p].stated {
			rows.as(RawAggregateMismatch).refuse("leaves out %s, which has lines", p)
		}
	}
	c.fields["rows"] = fact{name: "rows", value: float64(rows.len()), check: c}
	if c.spec.has("expect") && !c.spec.get("expect").value.Is(map[string]any{}) {
		c.attempt(c.expect)
	}
	c.stampCommit(aggregate.get("fleet_commit"))
	if c.hashes().has("fleet_commit") {
		c.stamp(aggregate.get("fleet_commit"), "fleet_commit")
	}
	c.rows = c.spec.get("raw").text()
	offerFleet(c, order, groups)
}

func groupLines(c *check, lines iter.Seq[operand]) (order []pair, groups map[pair]*detections) {
	groups = map[pair]*detections{}
	for line := range lines {
		p := pairOf(line)
		group := groups[p]
		if group == nil {
			if len(order) == c.claims {
				c.overLimit(line.file.path, "a board may have %d rows", c.claims)
			}
			group = &detections{serials: map[float64]bool{}}
			order, groups[p] = append(order, p), group
		}
		defectiveFailed, cleanPassed := line.get("defective_failed").boolean(), line.get("clean_passed").boolean()
		detected := line.get("detected")
		detected.as(RawAggregateMismatch).must(defectiveFailed && cleanPassed, "its two runs give")
		group.n, group.detected, group.falseAlarms = group.n+1, group.detected+tally(detected.value.True()), group.falseAlarms+tally(!cleanPassed)
		if line.has("i") {
			i := line.get("i").integer(0, maxCount)
			if group.serials[i] {
				line.as(RawAggregateMismatch).refuse("repeats the run %v of %s", i, p)
			}
			group.serials[i], group.highest = true, max(group.highest, i)
		}
	}
	for _, p := range order {
		// The runs may be counted from 0 or from 1.
		if g := groups[p]; len(g.serials) < g.n || g.highest != float64(g.n-tally(g.serials[0])) {
			c.unbound(c.spec.get("raw"), "the lines of %s are not numbered without a gap by their i, so one may have been dropped or repeated", p)
			break
		}
	}
	return order, groups
}

// offerFleet makes the figures of each pair, of each suite and of the whole board available to the
// summary.
func offerFleet(c *check, order []pair, groups map[pair]*detections) {
	offer := func(level string, facts []fact, owners ...string) {
		if !c.scoped() {
			level = ""
		}
		for _, f := range facts {
			c.offer(level+f.name, f.value, owners...)
		}
	}
	var board detections
	var names []id
	suites := map[id]*detections{}
	for _, p := range order {
		if suites[p.suite] == nil {
			names, suites[p.suite] = append(names, p.suite), &detections{}
		}
		suites[p.suite].add(groups[p])
		board.add(groups[p])
		offer("member_", groups[p].stats(), p.suite.String(), p.member.String())
	}
	for _, name := range names {
		offer("suite_", append(suites[name].stats(), fact{name: "members", value: float64(suites[name].members)}), name.String())
	}
	offer("board_", append(board.stats(), fact{name: "rows", value: float64(len(order))}, fact{name: "suites", value: float64(len(names))}))
}
