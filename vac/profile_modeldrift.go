package vac

import (
	"bytes"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/vac/internal/drift"
	"github.com/naysay/naysay/vac/internal/jsondoc"
	"github.com/naysay/naysay/vac/internal/pymath"
)

// modeldrift checks a board's standings, table, flips and narrative against its stored runs. Package drift
// computes what they should be.
var modeldrift = profile{
	name:      "modeldrift-board-v1",
	required:  []string{"metrics", "registry", "standings", "flips", "narrative", "results_md", "fingerprint"},
	recompute: recomputeDrift,
}

// A driftCheck is a check, with its files and what has been read from them.
type driftCheck struct {
	*check
	metrics, registry, standings, flips, narrative, fingerprint operand

	board drift.Board
	tasks map[string]bool
	hash  string
	// incoherent counts the runs whose accuracy does not follow from their list of failures.
	incoherent int
}

func recomputeDrift(c *check) {
	d := &driftCheck{check: c}
	c.together(
		func() { d.metrics = c.load("metrics").object() },
		func() { d.registry = c.load("registry").array() },
		func() { d.standings = c.load("standings").object() },
		func() { d.flips = c.load("flips").object() },
		func() { d.narrative = c.load("narrative").object() },
		func() { d.fingerprint = c.load("fingerprint").object() },
	)
	d.readShapes()
	c.together(func() { d.fingerprint.get("tasks").follows(d.board.Tasks) })
	c.together(d.readSeries)
	if c.scoped() {
		d.readFloor()
	}
	d.checkStandings()
	d.checkFlips()
	d.checkNarrative()
	d.stamp(d.fingerprint.get("suite_hash"), "suite_hash")
	for _, key := range []string{"metrics", "registry"} {
		d.hashes().get(key+"_sha256").as(StampMismatch).must(c.listed[c.spec.get(key).text()].pin, "the file's is")
	}
	c.attempt(c.expect)
}

func (d *driftCheck) readShapes() {
	points := 0
	series := d.metrics.get("series")
	for id, one := range series.members() {
		if len(id) > d.placeBytes {
			d.overLimit(series.file.path, "a model's id may have %s", size(int64(d.placeBytes)))
		}
		points += one.objects().len()
	}
	if points == 0 {
		series.stop("has no points, so there is nothing to examine")
	}
	index(d.registry.objects().nonEmpty(), "id")
	for entry := range d.registry.elements() {
		model := drift.Model{ID: entry.get("id").text()}
		if label := entry.get("label"); label.given() && !label.value.Is(false) && !label.value.Is(0) {
			model.Label = label.str()
		}
		d.board.Models = append(d.board.Models, model)
	}
	ids := d.fingerprint.get("task_ids").array().nonEmpty()
	d.tasks, d.board.Tasks = map[string]bool{}, ids.len()
	for _, task := range list(ids, operand.text) {
		d.tasks[task] = true
	}
	if len(d.tasks) < ids.len() {
		ids.stop("repeats a task")
	}
	d.board.Suite, d.hash = d.fingerprint.get("suite_version").text(), d.fingerprint.get("suite_hash").text()
	d.standings.get("rows").objects()
	d.narrative.get("sentences").array()
	d.narrative.get("html").str()
	d.narrative.get("text").str()
	d.count("series", series.len())
	d.count("points", points)
	d.count("tasks", d.board.Tasks)
}

func (d *driftCheck) readSeries() {
	for id, points := range d.metrics.get("series").as(RawAggregateMismatch).members() {
		series := drift.Series{ID: id}
		for point := range points.elements() {
			d.attempt(func() { series.Points = append(series.Points, d.readPoint(point, series)) })
		}
		d.board.Series = append(d.board.Series, series)
	}
	if d.incoherent > 0 {
		d.unbound(d.spec.get("metrics"), "the acc of %d of its points does not follow from their fails, and the standings take it on trust", d.incoherent)
	}
}

func (d *driftCheck) readPoint(o operand, series drift.Series) (p drift.Point) {
	if p.Time = o.get("t").text(); len(series.Points) > 0 && p.Time < series.Points[len(series.Points)-1].Time {
		o.get("t").refuse("is earlier than the point before it")
	}
	ifGiven := func(key string, rule func(operand)) {
		if value := o.get(key); value.given() {
			d.attempt(func() { rule(value) })
		}
	}
	unlimited := math.Inf(1)
	d.each(
		func() { p.Accuracy = o.get("acc").between(0, 1) },
		func() { p.Reliability = o.get("reliability").between(0, 1) },
		func() { o.get("latency_ms").between(0, unlimited) },
		func() {
			if o.has("runs") {
				o.get("runs").between(1, unlimited)
			}
		},
		func() {
			if o.has("acc_spread") {
				p.Spread = new(o.get("acc_spread").between(0, unlimited))
			}
		},
	)
	ifGiven("refusal_rate", func(rate operand) { rate.between(0, 1) })
	fails := o.get("fails")
	if p.HasFails = o.has("fails"); fails.given() && !d.attempt(func() { p.Fails = list(fails, operand.str) }) {
		return p
	}
	d.knownTasks(fails, p.Fails)
	ifGiven("graded", func(graded operand) { p.Graded = graded.integer(1, float64(d.board.Tasks)) })
	ifGiven("suite", func(suite operand) { suite.must(d.board.Suite, "the fingerprint has") })
	ifGiven("suite_hash", func(hash operand) { hash.must(d.hash, "the fingerprint has") })
	ifGiven("fails_runs", func(stated operand) {
		runs := list(stated, func(run operand) []string { return list(run, operand.str) })
		d.knownTasks(stated, slices.Concat(runs...))
		if !slices.ContainsFunc(runs, func(run []string) bool { return slices.Equal(run, p.Fails) }) {
			stated.refuse("has no run that equals the point's fails")
		}
	})
	if series.Mock() && (p.Accuracy != 1 || len(p.Fails) > 0) {
		o.refuse("is a mock's, so it must have an acc of 1 and no fails")
	}
	d.incoherent += tally(fails.given() && !p.Coherent(d.board.Tasks))
	return p
}

func (d *driftCheck) knownTasks(o operand, tasks []string) {
	if i := slices.IndexFunc(tasks, func(task string) bool { return !d.tasks[task] }); i >= 0 {
		o.refuse("has the task %s, which the fingerprint does not", show(tasks[i]))
	}
}

func (d *driftCheck) readFloor() {
	stated := d.spec.get("rel_floor")
	floor := stated.between(0, 0.9)
	d.board.Floor, d.accounted[stated.value] = &floor, true
	d.together(func() { d.metrics.get("rel_floor").as(RawAggregateMismatch).must(floor, "the check has") })
	written := pymath.Repr(floor)
	if stated.value.Integral() {
		written = "0"
	}
	if path, text := d.loadText("results_md"); !bytes.Contains(text, []byte("floor** is "+written)) {
		d.stop(RawAggregateMismatch, path, "it does not state the reliability floor, %s", written)
	}
}

func (d *driftCheck) checkStandings() {
	s, rows := d.standings.as(RawAggregateMismatch), d.board.Standings()
	finest := pymath.Round(100/float64(d.board.Tasks), 3)
	s.get("suite_version").must(d.board.Suite, "the fingerprint has")
	s.get("suite_hash").must(d.hash, "the fingerprint has")
	s.get("min_detectable_pts_full_grade").follows(finest)
	s.only("suite_version", "suite_hash", "min_detectable_pts_full_grade", "rows")
	stated := list(s.get("rows"), operand.object)
	if slices.EqualFunc(stated, rows, func(o operand, row drift.Row) bool { return o.get("id").value.Is(row.ID) }) {
		for i, row := range rows {
			want := d.board.Fields(row)
			keys := slices.Sorted(maps.Keys(want))
			for _, key := range keys {
				stated[i].get(key).follows(want[key])
			}
			stated[i].only(keys...)
		}
	} else {
		s.get("rows").refuse("does not have the registry's models, in their order")
	}
	path, table := d.read("results_md")
	if line := d.board.FirstDifference(table, rows); line > 0 {
		d.refuse(RawAggregateMismatch, path, "its line %d is not what the rows give", line)
	}
	verdicts := map[string]int{}
	for _, row := range rows {
		verdicts[row.Verdict]++
	}
	for _, verdict := range drift.Verdicts {
		d.count(strings.ReplaceAll(verdict, "-", "_"), verdicts[verdict])
	}
	d.count("rows", len(rows))
	d.field("min_detectable_pts_full_grade", finest)
}

func (d *driftCheck) checkFlips() {
	flips := d.board.Flips()
	lists := map[string][]any{"repeat_offenders": flips.RepeatOffenders, "one_offs": flips.OneOffs, "probe_alarms": flips.ProbeAlarms}
	keys := slices.Sorted(maps.Keys(lists))
	for _, key := range keys {
		d.flips.get(key).follows(lists[key])
		d.count(key, len(lists[key]))
	}
	const history = "models_with_enough_history"
	d.flips.get(history).follows(flips.WithHistory)
	d.count(history, flips.WithHistory)
	d.flips.as(RawAggregateMismatch).only(append(keys, history)...)
}

var tag = regexp.MustCompile(`<[^>]+>`)

func (d *driftCheck) checkNarrative() {
	n := d.narrative.as(RawAggregateMismatch)
	sentences := n.get("sentences").len()
	n.get("claims_fired").must(sentences, "the sentences number")
	d.count("claims_fired", sentences)
	words := strings.FieldsFunc(tag.ReplaceAllLiteralString(n.get("html").str(), ""), jsondoc.IsSpace)
	n.get("text").must(strings.Join(words, " "), "the html gives")
	if n.has("models") {
		d.attempt(func() { n.get("models").integer(0, float64(max(len(d.board.Models), len(d.board.Series)))) })
	}
}
