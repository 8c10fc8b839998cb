package report

import (
	"net/url"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/risk"
)

// object is a JSON object of another tool's format. Nested literals show that format's shape better than
// structs would. Keys are encoded in sorted order, so the output is reproducible.
type object = map[string]any

// sarifText escapes braces and brackets, which a SARIF viewer would read as placeholders and links.
var sarifText = strings.NewReplacer("{", "{{", "}", "}}", "[", `\[`, "]", `\]`)

const invalidRule, loosenedRule = "invalid-run", "loosened"

// writeSARIF lists the uncaught mutants, in SARIF 2.1.0.
func writeSARIF(d *Document) ([]byte, error) {
	r, results, rules := d.Sweep, []object{}, []object{}
	invocation := object{"executionSuccessful": r.Valid}
	summary := object{"valid": r.Valid, "outcome": outcome(r)}
	wholeRun := d.sarifLocations(d.wholeRunFile(), object{"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1})
	if r.Valid {
		summary["score"], summary["gate"] = r.Score, r.Gate
		// A shard's report must not look like a passing sweep: drop its gate, and add a warning.
		if r.Shard != nil {
			delete(summary, "gate")
			invocation["toolExecutionNotifications"] = []object{{"level": "warning", "descriptor": object{"id": "shard"}, "message": object{"text": outcome(r)}}}
		}
	} else {
		// Report an invalid run as a result too. Most viewers show only results, so an empty list would
		// look like a pass.
		message := object{"text": sarifText.Replace(problemText(r))}
		result := object{"ruleId": invalidRule, "level": "error", "message": message, "locations": wholeRun}
		results, rules = append(results, result), append(rules, sarifRule(invalidRule, "The measurement is invalid", "naysay could not measure, so this run shows nothing."))
		invocation["toolExecutionNotifications"] = []object{{"level": "error", "descriptor": object{"id": r.Invalid.Reason}, "message": message}}
	}
	if lines := someLoosened(r); len(lines) > 0 {
		result := object{"ruleId": loosenedRule, "level": "note", "message": object{"text": sarifText.Replace(loosenedTitle + "\n" + strings.Join(lines, "\n"))}, "locations": wholeRun}
		results, rules = append([]object{result}, results...), append(rules, sarifRule(loosenedRule, loosenedTitle, "It removes guards, adds exclusions or lowers settings, which no score shows."))
	}
	described := map[string]bool{}
	for _, m := range mutant.WorstFirst(r.Mutants) {
		if !m.Status.Against() {
			continue
		}
		if results = append(results, d.sarifResult(m)); !described[m.Operator] {
			rules, described[m.Operator] = append(rules, sarifRule(m.Operator, "No test catches a mutant of "+m.Operator, d.helpFor(m))), true
		}
	}
	return JSON(struct {
		Properties object   `json:"properties"`
		Schema     string   `json:"$schema"`
		Version    string   `json:"version"`
		Runs       []object `json:"runs"`
	}{
		object{"format": marker}, "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", "2.1.0",
		[]object{{
			"tool":        object{"driver": object{"name": "naysay", "version": d.Version, "rules": rules}},
			"invocations": []object{invocation}, "columnKind": "utf16CodeUnits", "results": results, "properties": summary,
		}},
	})
}

func (d *Document) helpFor(m *mutant.Mutant) string {
	if i := slices.IndexFunc(d.Operators, func(op mutant.Operator) bool { return op.Name == m.Operator && op.Language == m.Language }); i >= 0 {
		return strings.Join(strings.Fields(d.Operators[i].Doc), " ")
	}
	return "The tests stay green with this edit to the source."
}

func sarifRule(id, title, help string) object {
	text := object{"text": sarifText.Replace(help)}
	return object{"id": id, "shortDescription": object{"text": sarifText.Replace(title)}, "fullDescription": text, "help": text}
}

func (d *Document) sarifResult(m *mutant.Mutant) object {
	s := spanOf(m, d.Sources[m.File])
	result := object{
		"ruleId": m.Operator, "level": "warning",
		"message":             object{"text": sarifText.Replace(gapTitle(m) + ": " + gapDetail(m))},
		"partialFingerprints": object{"naysayMutant/v1": m.ID},
		"properties":          object{"id": m.ID, "status": m.Status, "replacement": m.Replacement},
		"locations": d.sarifLocations(m.File, object{
			"startLine": s.line, "startColumn": s.col, "endLine": s.endLine, "endColumn": s.endCol, "snippet": object{"text": m.Original},
		}),
	}
	if m.Known {
		result["level"], result["baselineState"] = "note", "unchanged"
	} else if m.Lost != nil || m.Invariant != "" || m.Risk >= risk.High {
		result["level"] = "error"
	} else if m.Risk > 0 && m.Risk < risk.Medium {
		result["level"] = "note"
	}
	if m.Risk > 0 {
		result["rank"] = m.Risk
	}
	if mask := m.MaskedBy; mask != nil {
		related := d.sarifLocations(mask.File, object{"startLine": mask.Line})
		related[0]["id"], related[0]["message"] = 1, object{"text": "This later refusal rejected the same input."}
		result["relatedLocations"] = related
	}
	return result
}

func (d *Document) sarifLocations(file string, region object) []object {
	// Escape colons: one in the first folder's name would be read as a URI scheme.
	uri := strings.ReplaceAll((&url.URL{Path: d.fromTop(file)}).EscapedPath(), ":", "%3A")
	return []object{{"physicalLocation": object{"artifactLocation": object{"uri": uri, "uriBaseId": "%SRCROOT%"}, "region": region}}}
}
