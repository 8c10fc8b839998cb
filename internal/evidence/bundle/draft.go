package bundle

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An object is a JSON object that keeps its order. It holds alternating keys and values.
type object []any

func (o object) MarshalJSONTo(encoder *jsontext.Encoder) error {
	err := encoder.WriteToken(jsontext.BeginObject)
	for _, item := range o {
		err = cmp.Or(err, json.MarshalEncode(encoder, item))
	}
	return cmp.Or(err, encoder.WriteToken(jsontext.EndObject))
}

func todo(question string) string { return "TODO(" + question + ")" }

// draft returns a first manifest. It fills in what the files and git can tell, and leaves a TODO(question)
// wherever the author must write something.
func draft(fsys fs.FS, pins map[string]string, issuer Issuer) ([]byte, error) {
	commit := cmp.Or(issuer.Commit, todo("the commit of the code that made the evidence; the same in protocol and replay"))
	text, err := json.Marshal(object{
		"vac_version", "0.2",
		"claim", object{
			"capability", todo("what does the evidence show? Leave the numbers to the summary"),
			"scope", todo("for which inputs, versions and conditions?"),
			"limitations", []string{todo("what does it not show? One entry for each")},
		},
		"subject", object{"kind", todo("agent or suite-archetype"), "id", todo("what was measured?"), "version", object{"version", todo("which version of it?")}},
		"protocol", object{
			"issuer", cmp.Or(issuer.Name, todo("who makes the claim, as owner/name?")),
			"issuer_commit", commit,
			"task", todo("what was the subject given to do?"),
			"grading", todo("how was each case judged?"),
			"control_policy", todo("what shows that the grading can fail?"),
			"hashes", object{"inputs", todo("a hash of the inputs; some profiles need keys of their own here")},
		},
		"evidence", []any{},
		"results", object{
			"summary", object{"FILE_STEM", object{"FIELD", todo("a headline number, under its file's name up to the first dot and the field's name")}},
			"checks", draftChecks(fsys, slices.Sorted(maps.Keys(pins))),
		},
		"replay", object{"issuer_commit", commit, "commands", []string{todo("how does a stranger make the evidence again?")}, "expected", todo("what should they see?")},
	}, jsontext.WithIndent("  "))
	return append(text, '\n'), err
}

// A profileShape recognises a profile's main file by its top-level keys. primary is the key under which a
// check names that file, and others are the check's further required keys.
type profileShape struct {
	profile, primary string
	keys             []string
	others           []string
}

var profileShapes = []profileShape{
	{"certlab-bundle-v1", "artifact", []string{"verdicts", "harness_commit"}, nil},
	{"evalmut-run-v1", "artifact", []string{"results", "tally", "holes"}, nil},
	{"crashkit-battery-v1", "artifact", []string{"cases", "metrics", "per_kind"}, []string{"battery_hash_key"}},
	{"crashkit-variance-v1", "artifact", []string{"per_task", "metrics"}, nil},
	{"fleet-board-v1", "aggregate", []string{"rows", "fleet_commit"}, []string{"raw"}},
	{"modeldrift-board-v1", "metrics", []string{"series"}, []string{"registry", "standings", "flips", "narrative", "results_md", "fingerprint", "rel_floor"}},
}

// maxGuessBytes is the size of the largest file that is read to guess its profile.
const maxGuessBytes = 64 << 20

func draftChecks(fsys fs.FS, names []string) (checks []any) {
	var plain, unknown []string
	documents := map[string]any{}
	for _, name := range names {
		var document any
		if info, err := fs.Stat(fsys, name); err == nil && info.Size() <= maxGuessBytes && strings.EqualFold(path.Ext(name), ".json") {
			content, _ := fs.ReadFile(fsys, name)
			_ = json.Unmarshal(content, &document) // a file that is not JSON matches no profile
		}
		top, _ := document.(map[string]any)
		i := slices.IndexFunc(profileShapes, func(s profileShape) bool {
			return !slices.ContainsFunc(s.keys, func(key string) bool { return top[key] == nil })
		})
		if i < 0 {
			plain, documents[name] = append(plain, name), document
			continue
		}
		check := object{"profile", profileShapes[i].profile, profileShapes[i].primary, name}
		for _, key := range profileShapes[i].others {
			check = append(check, key, todo("this profile needs its "+key))
		}
		checks = append(checks, append(check, "expect", expectQuestion))
	}
	// If some file matched a known profile, propose no check for the other files with rows. They are
	// probably that profile's supporting data.
	known := len(checks) > 0
	for _, name := range plain {
		if check := draftRows(name, documents[name]); check != nil && !known {
			checks = append(checks, check)
		} else {
			unknown = append(unknown, name)
		}
	}
	if len(unknown) > 0 {
		checks = append(checks, todo("name each of these in a check or remove it, then delete this line: "+strings.Join(unknown, ", ")))
	}
	return checks
}

var expectQuestion = todo("the numbers that you expect, by field; with {} here, seal lists what the evidence gives")

// draftRows proposes a rows-aggregate check for a file of rows: a rate for each boolean field and a mean
// for each numeric field that all rows have. It returns nil if there are no rows.
func draftRows(name string, document any) object {
	check := object{"profile", "rows-aggregate-v1", "artifact", name}
	rows := rowsOf(document)
	top, _ := document.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(top)) {
		if found := rowsOf(top[key]); len(found) > len(rows) {
			rows, check = found, append(check[:4], "rows_key", key)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	recipes := object{"rows", object{"op", "count"}}
	for _, field := range slices.Sorted(maps.Keys(rows[0])) {
		if all[bool](rows, field) {
			recipes = append(recipes, field+"_rate", object{"op", "rate_true", "field", field, "round", 4})
		} else if all[float64](rows, field) {
			recipes = append(recipes, field+"_mean", object{"op", "mean", "field", field, "round", 4})
		}
	}
	return append(check, "recompute", recipes, "expect", expectQuestion)
}

func rowsOf(value any) (rows []map[string]any) {
	elements, _ := value.([]any)
	for _, element := range elements {
		row, ok := element.(map[string]any)
		if !ok {
			return nil
		}
		rows = append(rows, row)
	}
	return rows
}

func all[T any](rows []map[string]any, field string) bool {
	return !slices.ContainsFunc(rows, func(row map[string]any) bool {
		_, ok := row[field].(T)
		return !ok
	})
}
