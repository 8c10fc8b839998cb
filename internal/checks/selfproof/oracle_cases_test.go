package selfproof

import (
	"strings"
	"testing"
)

// oracleEdit applies pairs of old and new text to a bundle. Each old text must occur once.
func oracleEdit(t *testing.T, files map[string]string, edits []string) map[string][]byte {
	t.Helper()
	bundle, all := map[string][]byte{}, ""
	for name, text := range files {
		bundle[name] = []byte(strings.NewReplacer(edits...).Replace(text))
		all += text
	}
	for i := 0; i < len(edits); i += 2 {
		if n := strings.Count(all, edits[i]); n != 1 {
			t.Fatalf("%s occurs %d times", edits[i], n)
		}
	}
	return bundle
}

func TestOracleRecipes(t *testing.T) {
	for _, c := range []struct {
		column, step, claim string
		want                bool
	}{
		{`1 2`, `"count","round":-1`, `2.0`, true},
		{`1 2`, `"count"`, `3`, false},
		{`1`, `"count"`, `true`, false},
		{`1`, `"count"`, `"1"`, false},
		{`0`, `"sum"`, `null`, false},
		{``, `"count"`, `0`, false},
		{`true false`, `"rate_true"`, `0.5`, true},
		{`1 0`, `"rate_true"`, `0.5`, false},
		{`true`, `"sum"`, `1`, false},
		{`1 null`, `"sum"`, `1`, false},
		{`1`, `"median"`, `1`, false},
		{`3 -1.5 2`, `"min"`, `-1.5`, true},
		{`1 3 2`, `"max","round":null`, `3`, true},
		{`1 2`, `"mean"`, `1.5`, true},
		{`0.1 0.2 0.3`, `"sum"`, `0.6`, true},
		{`9007199254740993 1`, `"sum"`, `9007199254740994`, true},
		{`9007199254740993`, `"sum"`, `9007199254740993`, false},
		{`0.0625`, `"sum","round":3`, `0.062`, true},
		{`2.675`, `"sum","round":2`, `2.68`, false},
		{`-25`, `"sum","round":-1`, `-20`, true},
		{`35`, `"sum","round":-1`, `40`, true},
		{`0.1`, `"sum","round":99999999999999999999`, `0.1`, true},
		{`1`, `"sum","round":1.0`, `1`, false},
		{`1`, `"sum","round":true`, `1`, false},
		{`NaN -Infinity "NaN"`, `"count"`, `3`, true},
		{`NaN`, `"sum"`, `NaN`, false},
	} {
		var rows []string
		for _, x := range strings.Fields(c.column) {
			rows = append(rows, `{"x":`+x+`}`)
		}
		bundle := map[string][]byte{
			"a.json": []byte("[" + strings.Join(rows, ",") + "]"),
			"vac.json": []byte(`{"results":{"checks":[{"profile":"rows-aggregate-v1","artifact":"a.json",
				"recompute":{"v":{"field":"x","op":` + c.step + `}},"expect":{"v":` + c.claim + `}}]}}`),
		}
		if honest(bundle, true) != c.want {
			t.Errorf("wrong on %+v", c)
		}
	}
}

func TestOracleManifests(t *testing.T) {
	files := map[string]string{
		"d/a.json": `[{"x":7}]`, "b.json": `{"rows":[{},{}]}`, "e/a.json": `[{}]`,
		"vac.json": `{"vac_version":VERSION,"results":{"summary":SUMMARY,"checks":[
			{"profile":"rows-aggregate-v1","artifact":"d/a.json","expect":{"n":1},
			 "recompute":{"n":{"op":"count"},"total":{"op":"sum","field":"x"}}},
			{"artifact":"b.json","profile":"rows-aggregate-v1","rows_key":"rows","recompute":{"n":{"op":"count"}}}]}}`,
	}
	for _, c := range []struct {
		version, summary string
		edits            []string
		loose, strict    bool
	}{
		{"0.1", `{"total":[7],"note":"7 of 9","ok":true}`, nil, true, true},
		{"0.1", `{"total":2}`, nil, false, false},
		{"0.1", `{"n":2}`, nil, true, false},
		{"0.1", `{"b":{"n":2}}`, nil, true, true},
		{"0.1", `{"a":{"n":2}}`, nil, false, false},
		{"0.1", `{"other":7}`, nil, true, false},
		{"0.1", `{"other":8}`, nil, false, false},
		{"0.1", `{"other":" 7% "}`, nil, false, false},
		{"0.1", `{"total":null}`, nil, false, false},
		{"0.1", `{"total":{}}`, nil, false, false},
		{"0.2", `{"a":{"n":1},"b.n":2,"n":null}`, nil, true, true},
		{"0.2", `{"a":{"n":2}}`, nil, false, false},
		{"0.2", `{"total":7}`, nil, false, false},
		{"0.2", `{"a":{"n":[1]}}`, nil, false, false},
		{"0.2", `{"a":{"n":[]}}`, nil, false, false},
		{"0.2", `{"a":{"n":["many"]}}`, nil, false, false},
		{"0.2", `{"a":{"n":1}}`, []string{`"b.json"`, `"e/a.json"`}, false, false},
		{"0.2", `{"b":{"n":2}}`, []string{`"rows_key"`, `"k"`}, false, false},
		{"0.3", `{"total":7}`, nil, false, false},
		{"0.3", `{}`, nil, true, true},
		{"0.1", `7`, nil, false, false},
		{"0.1", `"7"`, nil, false, false},
		{"0.1", `[null]`, nil, false, false},
		{"0.1", `[]`, []string{`{"n":1}`, `null`}, true, true},
		{"0.1", `{}`, []string{`{"n":1}`, `[]`}, false, false},
		{"0.1", `{}`, []string{`{"n":1}`, `{"m":0}`}, false, false},
		{"0.1", `{}`, []string{`[{"x":7}]`, `[{}]`}, false, false},
		{"0.1", `{}`, []string{`[{"x":7}]`, `[{"x":7}]]`}, false, false},
		{"0.1", `{}`, []string{`v1","artifact"`, `v2","artifact"`}, false, false},
	} {
		bundle := oracleEdit(t, files, append(c.edits, "VERSION", `"`+c.version+`"`, "SUMMARY", c.summary))
		if honest(bundle, false) != c.loose || honest(bundle, true) != c.strict {
			t.Errorf("wrong on %+v", c)
		}
	}
	if !honest(nil, true) {
		t.Error("a bundle that claims nothing is honest")
	}
}

func TestOracleReceipts(t *testing.T) {
	files := map[string]string{
		"vac.json": `{"protocol":{"task":"other"},"claim":{"capability":"Caught 2 of 3 (66.7%), with a minimum of 50%."}}`,
		"sweep.json": `{"format":"naysay.receipt/1","score":{"caught":2,"scored":3},
			"gate":{"passed":true,"min_score":0.5,"floors":[
				{"path":"a","min_score":1,"score":{"caught":2,"scored":2},"passed":true}]},
			"mutants":[{"file":"a/x.go","status":"caught","caught":1,"scored":1},{"file":"a/y.go","status":"timeout"},
				{"file":"ab.go","status":"survived","known":true},{"file":"a/x.go","status":"excluded","scored":0}]}`,
	}
	const score, ratchet = `{"caught":2,"scored":3}`, `1,"ratchet":{"caught":2,"scored":2}`
	for _, c := range []struct {
		edits []string
		want  bool
	}{
		{nil, true},
		{[]string{score, `{"caught":3}`}, false},
		{[]string{score, `{"scored":"3"}`}, false},
		{[]string{score, `{"caught":null}`}, true},
		{[]string{score, `[]`}, false},
		{[]string{`"caught":1`, `"caught":true`}, false},
		{[]string{`"scored":0`, `"scored":1`}, false},
		{[]string{`"excluded"`, `"unviable"`, `"survived"`, `"flaky"`}, true},
		{[]string{`"excluded"`, `"Excluded"`}, false},
		{[]string{`"survived"`, `{}`}, false},
		{[]string{`0.5`, `0.7`}, false},
		{[]string{`true,"min_score":0.5`, `false,"min_score":0.7`}, true},
		{[]string{`true,"min_score"`, `[],"min_score"`}, false},
		{[]string{`0.5`, ratchet}, true},
		{[]string{`0.5`, ratchet, `"known":true`, `"known":true,"lost":{}`}, false},
		{[]string{`0.5`, `1,"ratchet":{"scored":3}`}, false},
		{[]string{`"scored":2`, `"scored":3`}, false},
		{[]string{`"passed":true}`, `"passed":false}`}, false},
		{[]string{`"a",`, `".",`, `2},"passed":true`, `3},"passed":false`}, false},
		{[]string{`"a",`, `".",`, `2},"passed":true`, `3},"passed":false`, `true,"min`, `false,"min`}, true},
		{[]string{`"a",`, `"p/a",`, `"gate"`, `"source":{"dir":"p","config_dir":"."},"gate"`}, true},
		{[]string{`2 of 3`, `3/3`}, false},
		{[]string{`66.7`, `76.7`}, false},
		{[]string{score, `7`, `naysay.receipt/1`, `x`}, true},
		{[]string{score, `7`, `naysay.receipt/1`, `x`, `"other"`, `null`}, false},
		{[]string{score, `7`, `naysay.receipt/1`, `x`, `other`, `naysay.receipt/1`}, false},
	} {
		if honest(oracleEdit(t, files, c.edits), true) != c.want {
			t.Errorf("wrong on %+v", c)
		}
	}
}
