package mutant

import (
	"encoding/json"
	"strings"
	"testing"
)

const stored = `{"valid": true, "score": {"caught": 1, "scored": 2}, "gate": {"passed": false, "min_score": 1}, "mutants": [
	{"id": "a", "file": "x", "line": 1, "col": 1, "status": "caught", "witness": {}},
	{"id": "b", "file": "y", "line": 2, "col": 3, "start": 9, "end": 12, "status": "survived", "fired_by": ["T"], "fired_by_count": 1}]}`

func TestAResultThatNoSweepWroteIsRefused(t *testing.T) {
	for _, c := range [][3]string{
		{"", "", ""},
		{`"mutants"`, `"rows"`, `no list of "mutants"`},
		{`"gate"`, `"door"`, "lacks its score or its gate"},
		{`"valid": true`, `"valid": false`, "gives no reason"},
		{`"min_score": 1`, `"min_score": 2`, "not from 0 to 1"},
		{`"id": "b"`, `"id": "a"`, "/mutants/1 has no id of its own"},
		{`"end": 12`, `"end": 1`, "/mutants/1 has no place"},
		{`"line": 2`, `"line": 2000000000`, "/mutants/1 has no place"},
		{`"survived"`, `"Survived"`, "no known status"},
		{`"witness"`, `"bystander"`, "has no witness"},
		{`["T"]`, `[]`, "names none"},
		{`"caught": 1`, `"caught": 2`, "its score is 2/2, but its mutants add up to 1/2"},
		{`"passed": false`, `"passed": true`, "do not reach the minimum"},
		{`"file": "y"`, `"file": null`, "/mutants/1 has no place"},
		{`"valid": true`, `"valid": true, "controls": [{"name": "baseline"}]`, "a control did not pass"},
		{`"valid": true`, `"valid": true, "shard": {"index": 3, "count": 2}`, "there is no shard 3 of 2"},
		{`"valid": true`, `"valid": true, "shard": {"count": 2}`, "there is no shard 0 of 2"},
		{`"valid": true`, `"valid": true, "shard": {"index": 1, "count": 2, "min_score": 0.5}`, "its shard's minimum is not from 0 to 1, or is not its gate's"},
		{`false, "min_score": 1`, `true, "unguarded": ["no refund twice"]`, "names an invariant that is not guarded"},
		{`1}]}`, `1, "known": true}], "shard": {"index": 1, "count": 2, "min_score": 1}}`, "/mutants/1 is marked known, but the shard ran without --ratchet"},
		{`1}]}`, `1, "known": true}], "shard": {"index": 1, "count": 2, "min_score": 1, "asked": {"ratchet": true}}}`, ""},
		{`1}]}`, `1, "known": true}], "gate": {"passed": true, "ratchet": {"caught": 1, "scored": 1}}}`, ""},
		{`1}]}`, `1, "known": true}], "gate": {"passed": true}}`, "its gate's ratchet is not"},
		{`1}]}`, `1, "known": true, "lost": {}}]}`, "/mutants/1 is marked known, which only"},
		{`"id": "a"`, `"id": "a", "known": true`, "/mutants/0 is marked known, which only"},
		{`"min_score": 1`, `"min_score": 0.5`, "marked failed, but its mutants reach every minimum"},
		{`"min_score": 1`, `"floors": [{"min_score": 1, "score": {"scored": 1}}]`, ""},
		{`"min_score": 1`, `"floors": [{"min_score": 1, "score": {"scored": 1}, "passed": true}]`, "/gate/floors/0 has a verdict that its score does not give"},
		{`false, "min_score": 1`, `true, "floors": [{"min_score": 1, "score": {"scored": 1}}]`, "marked passed, but /gate/floors/0 is not"},
		{stored, `{"valid": true, "score": {}, "gate": {}, "mutants": []}`, "has scored no mutant"},
	} {
		var r Result
		if err := json.Unmarshal([]byte(strings.Replace(stored, c[0], c[1], 1)), &r); err != nil {
			t.Fatal(err)
		}
		if err := r.Check(); (err == nil) != (c[2] == "") || err != nil && !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q: %v", c, err)
		}
	}
}
