package report

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/mutant"
)

// strykerStatuses maps statuses so that Stryker's viewers compute the same score as naysay.
var strykerStatuses = map[mutant.Status]string{
	mutant.Caught: "Killed", mutant.Timeout: "Timeout", mutant.Survived: "Survived", mutant.Unfired: "NoCoverage",
	mutant.Flaky: "Survived", mutant.Excluded: "Ignored", mutant.Unviable: "CompileError",
}

// writeStryker writes the mutation-testing-report-schema, version 2.
func writeStryker(d *Document) ([]byte, error) {
	r, files, tests, least := d.Sweep, map[string]object{}, &strykerTests{ids: map[string]string{}, all: []object{}}, 100
	byFile := map[string][]*mutant.Mutant{}
	for _, m := range r.Mutants {
		byFile[m.File] = append(byFile[m.File], m)
	}
	for _, m := range r.Mutants {
		if files[m.File] == nil {
			files[m.File] = d.strykerFile(byFile[m.File], tests)
		}
	}
	if r.Valid && r.Shard != nil {
		// Otherwise a viewer would give the shard's score as the project's.
		files[fmt.Sprintf("SHARD %d of %d, not the whole sweep", r.Shard.Index, r.Shard.Count)] = object{"language": "text", "source": outcome(r), "mutants": []object{}}
	}
	if lines := Loosened(r); len(lines) > 0 {
		// The "!" sorts this entry before the source files.
		files["! "+loosenedTitle] = object{"language": "text", "source": strings.Join(lines, "\n"), "mutants": []object{}}
	}
	if r.Sandbox.IsOff() {
		files["! "+sandboxOff] = object{"language": "text", "source": SandboxRows(r.Sandbox)[0], "mutants": []object{}}
	}
	if left := uncounted(mutant.UncountedIn(r.Mutants)); r.Valid && left != "" {
		files["! The score does not count "+left] = object{"language": "text", "source": outcome(r), "mutants": []object{}}
	}
	if r.Valid {
		least = int(math.Ceil(r.Gate.MinScore*100 - 1e-9))
	} else {
		// The format cannot express an invalid run, so add a dummy file whose name says so.
		files["INVALID RUN, no score ("+string(r.Invalid.Reason)+")"] = object{"language": "text", "source": problemText(r), "mutants": []object{{
			"id": invalidRule, "mutatorName": invalidRule, "status": "RuntimeError", "statusReason": outcome(r), "location": strykerLocation(span{1, 1, 1, 8}),
		}}}
	}
	return JSON(struct {
		Properties    object            `json:"properties"`
		SchemaVersion string            `json:"schemaVersion"`
		Framework     object            `json:"framework"`
		Thresholds    object            `json:"thresholds"`
		Files         map[string]object `json:"files"`
		TestFiles     object            `json:"testFiles"`
	}{object{"format": marker}, "2", object{"name": "naysay", "version": d.Version}, object{"high": least, "low": least}, files, object{"": object{"tests": tests.all}}})
}

func (d *Document) strykerFile(mutants []*mutant.Mutant, tests *strykerTests) object {
	name := mutants[0].File
	source, rows := d.Sources[name], []object{}
	for _, m := range mutants {
		row := object{
			"id": m.ID, "mutatorName": m.Operator, "replacement": m.Replacement, "location": strykerLocation(spanOf(m, source)), "status": "Pending",
		}
		// In an invalid run every mutant stays "Pending", or a viewer would compute a score.
		if rows = append(rows, row); !d.Sweep.Valid {
			continue
		}
		row["status"], row["statusReason"] = strykerStatuses[m.Status], Advice(m)
		if m.Status.For() {
			row["killedBy"] = tests.idsOf(cmp.Or(m.Witness.Test, m.Witness.Suite, m.Witness.Detector))
			row["statusReason"] = Advice(m) + "\n" + safeLines(m.Witness.Output)
		} else if len(m.FiredBy) > 0 {
			row["coveredBy"] = tests.idsOf(m.FiredBy...)
		}
	}
	if source == nil {
		source = fragments(mutants)
	}
	language := cmp.Or(mutants[0].Language, "text")
	if slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, path.Ext(name)) {
		language = "typescript"
	}
	return object{"language": language, "source": string(textfile.SkipBOM(source)), "mutants": rows}
}

func strykerLocation(s span) object {
	return object{"start": object{"line": s.line, "column": s.col}, "end": object{"line": s.endLine, "column": s.endCol}}
}

// fragments builds a substitute for a missing source file: each site's text at its position, with blanks
// between.
func fragments(mutants []*mutant.Mutant) []byte {
	var lines [][]rune
	for _, m := range mutants {
		at := m.Col - 1
		for i, text := range strings.Split(m.Original, "\n") {
			for len(lines) < m.Line+i {
				lines = append(lines, nil)
			}
			line, piece := &lines[m.Line+i-1], []rune(text)
			*line = append(*line, slices.Repeat([]rune{' '}, max(0, at+len(piece)-len(*line)))...)
			copy((*line)[at:], piece)
			at = 0
		}
	}
	var out []byte
	for _, line := range lines {
		out = append(out, string(line)+"\n"...)
	}
	return out
}

type strykerTests struct {
	ids map[string]string
	all []object
}

func (t *strykerTests) idsOf(names ...string) (ids []string) {
	for _, name := range names {
		if t.ids[name] == "" {
			t.ids[name] = strconv.Itoa(len(t.ids))
			t.all = append(t.all, object{"id": t.ids[name], "name": name})
		}
		ids = append(ids, t.ids[name])
	}
	return ids
}
