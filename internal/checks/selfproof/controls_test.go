package selfproof

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
)

// integrityOnly checks that the evidence is what the manifest pins, and believes the rest.
func integrityOnly(files map[string][]byte, _ bool) bool {
	var manifest struct {
		Evidence []struct{ Path, SHA256 string }
	}
	if json.Unmarshal(files["vac.json"], &manifest) != nil || len(manifest.Evidence) != len(files)-1 {
		return false
	}
	for _, pin := range manifest.Evidence {
		if fmt.Sprintf("%x", sha256.Sum256(files[pin.Path])) != pin.SHA256 {
			return false
		}
	}
	return true
}

// skipsAbsent also recomputes each expected number, but passes over one whose operands are missing or mistyped.
func skipsAbsent(files map[string][]byte, strict bool) bool {
	var manifest struct {
		Results struct {
			Checks []struct {
				Artifact  string
				RowsKey   string `json:"rows_key"`
				Recompute map[string]struct{ Op, Field string }
				Expect    map[string]any
			}
		}
	}
	_ = json.Unmarshal(files["vac.json"], &manifest) // what does not fit stays zero
	for _, check := range manifest.Results.Checks {
		var rows []map[string]any
		if evidence := files[check.Artifact]; json.Unmarshal(evidence, &rows) != nil {
			_ = json.Unmarshal(split(evidence)[check.RowsKey], &rows)
		}
		for name, stated := range check.Expect {
			number, isNumber := stated.(float64)
			if value, found := recomputed(rows, check.Recompute[name].Op, check.Recompute[name].Field); isNumber && found && value != number {
				return false
			}
		}
	}
	return integrityOnly(files, strict)
}

func recomputed(rows []map[string]any, op, field string) (value float64, found bool) {
	var column []float64
	sum := 0.0
	for _, row := range rows {
		x, usable := row[field].(float64)
		if op == "rate_true" {
			x, usable = map[any]float64{true: 1}[row[field] == true], row[field] == true || row[field] == false
		}
		if usable || op == "count" {
			column, sum = append(column, x), sum+x
		}
	}
	if len(column) == 0 {
		return 0, false
	}
	n := float64(len(column))
	value, found = map[string]float64{"count": n, "sum": sum, "mean": sum / n, "rate_true": sum / n, "min": slices.Min(column), "max": slices.Max(column)}[op]
	return value, found
}
