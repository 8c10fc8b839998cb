package drift

import (
	"cmp"
	"math"
	"slices"

	"github.com/naysay/naysay/vac/internal/pymath"
)

// Verdicts lists the values of Row.Verdict.
var Verdicts = []string{"regressed", "improved", "unchanged", "baseline", "no-data"}

// A Row is one model's standing.
type Row struct {
	ID, Label, Verdict string
	// last is the newest run that meets the reliability floor, and newest the newest of all. delta is
	// last's change in accuracy from the qualifying run before it.
	last, newest *Point
	delta        *float64
}

// noise is the size below which a change counts as none.
const noise = 1e-9

// Standings returns a row for each model of the registry.
func (b *Board) Standings() (rows []Row) {
	series := map[string][]Point{}
	for _, s := range b.Series {
		series[s.ID] = s.Points
	}
	for _, model := range b.Models {
		row, all := Row{ID: model.ID, Label: cmp.Or(model.Label, model.ID), Verdict: "no-data"}, series[model.ID]
		if len(all) > 0 {
			row.newest = &all[len(all)-1]
		}
		points := slices.DeleteFunc(slices.Clone(all), func(p Point) bool { return !b.qualifies(p) })
		if len(points) > 0 {
			row.last, row.Verdict = &points[len(points)-1], "baseline"
		}
		if len(points) > 1 {
			switch row.delta = new(pymath.Round(row.last.Accuracy-points[len(points)-2].Accuracy, 4)); {
			case *row.delta < -noise:
				row.Verdict = "regressed"
			case *row.delta > noise:
				row.Verdict = "improved"
			default:
				row.Verdict = "unchanged"
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (r Row) graded() bool { return r.last != nil && r.last.Graded > 0 }

// belowFloor reports whether the change is smaller than a single task's share of the accuracy.
func (r Row) belowFloor() bool {
	if r.delta == nil || !r.graded() {
		return false
	}
	points := math.Abs(*r.delta * 100)
	return noise < points && points < 100/r.last.Graded
}

// Fields returns the JSON members that the standings must have for a row.
func (b *Board) Fields(r Row) map[string]any {
	fields := map[string]any{
		"id": r.ID, "label": r.Label, "verdict": r.Verdict, "delta": orNull(r.delta), "below_floor": r.belowFloor(),
		"when": nil, "acc": nil, "graded": nil, "min_detectable_pts": nil,
	}
	if r.last != nil {
		fields["when"], fields["acc"] = r.last.day(), r.last.Accuracy
	}
	if r.graded() {
		fields["graded"], fields["min_detectable_pts"] = r.last.Graded, pymath.Round(100/r.last.Graded, 3)
	}
	if b.Floor != nil {
		fields["latest_observed"] = nil
		if p := r.newest; p != nil {
			fields["latest_observed"] = map[string]any{
				"when": p.day(), "acc": p.Accuracy, "reliability": p.Reliability, "acc_spread": orNull(p.Spread), "qualified": b.qualifies(*p),
			}
		}
	}
	return fields
}

func orNull(number *float64) any {
	if number == nil {
		return nil
	}
	return *number
}
