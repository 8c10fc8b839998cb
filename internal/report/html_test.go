package report

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/forge"
	fileset "github.com/naysay/naysay/internal/forge/fileset"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/prove"
)

// block returns one of a report's blocks of JSON.
func block[T any](t rapid.TB, d *Document, id string) T {
	t.Helper()
	_, rest, _ := strings.Cut(written(t, "html", d), `id="`+id+`">`)
	text, _, _ := strings.Cut(rest, "</script>")
	return decoded[T](t, json.Unmarshal, text)
}

func covered(body pageBody, site pageSite) string {
	return string(utf16.Decode(utf16.Encode([]rune(body.Text))[site.From:site.To]))
}

// forged returns a result with a field of each status, and a finding of each kind.
func forged(text string) *Document {
	quoted, _ := json.Marshal(text)
	content := textfile.BOM + "{\r\n \"é\": " + string(quoted) + ",\r\n \"sum\": {\"risk\": 0.5, \"untried\": 7},\r\n \"note\": null\r\n}\r\n"
	finding := forge.Finding{ID: "f1", Classes: []string{"retype"}, Input: "in.json", Path: text, Output: text, Edits: []forge.Edit{{File: "in.json", Pointer: "/sum/risk", What: "it becomes " + text}}}
	r := forge.NewResult([]string{"verify", text})
	r.Valid, r.Inputs = true, []*forge.Input{{Path: "in.json", Model: forge.Issuer, Notes: []string{text}}}
	r.Forgeries, r.Crashes, r.Warnings = []forge.Finding{finding}, []forge.Finding{finding}, []forge.Finding{finding}
	r.Controls = []mutant.Control{{Name: "honest", Passed: true, Detail: text}}
	for i, pointer := range []string{"/é", "/sum", "/sum/risk", "/note"} {
		status := []forge.Status{forge.Unbound, forge.Bound, forge.FailOpen, forge.Free}[i]
		r.Fields = append(r.Fields, forge.Field{Input: "in.json", File: "in.json", Pointer: pointer, Status: status})
	}
	return &Document{Forge: r, Inputs: map[string]*fileset.FileSet{"in.json": {Entries: []fileset.Entry{{Name: "in.json", Text: []byte(content)}}}}}
}

func certified(text string) *Document {
	counts := prove.Counts{States: prove.States{Formula: 1200, Enumerated: 1200}, Accepted: 30, Dishonest: 1100}
	return &Document{Certificate: &prove.Certificate{
		Valid: true, Proved: true, Theorem: "no lie passes " + text, Counts: counts, Universes: []prove.UniverseResult{{Counts: counts}},
		Controls:     []prove.Control{{Name: "trusting", Refuted: true, Accepted: 9, AcceptedDishonest: 4, Counterexample: json.RawMessage(`{"n":9007199254740993}`)}},
		Bounds:       []prove.Bounds{{Is: "an object", States: 1200, Parts: []prove.Bounds{{Name: "amount", Is: "0 to 11 " + text, States: 12}}}},
		DoesNotProve: []string{"anything of larger amounts " + text},
	}}
}

func TestThePageIsTheSameEachTimeAndHoldsNoTextAsMarkup(t *testing.T) {
	const hostile = nasty + "<!--<script>{{script}}\xff"
	for _, d := range []*Document{swept(hostile, mutant.Statuses...), stopped(swept(hostile, "")), forged(hostile), certified(hostile)} {
		d.Project = hostile
		text := written(t, "html", d)
		if !strings.HasPrefix(text, "<!doctype html>\n<!-- naysay.report/1 -->") || text != written(t, "html", d) {
			t.Errorf("%.100s", text)
		}
		blocks := 2 + len(block[page](t, d, "page").Files)
		if strings.Count(text, "<script") != blocks || strings.Count(text, "</script") != blocks || strings.Count(text, "<!--") != 1 || strings.Contains(text, "<b>") {
			t.Errorf("the user's text is markup:\n%s", text)
		}
	}
}

func TestTheScriptParsesNoMarkup(t *testing.T) {
	if found := regexp.MustCompile(`innerHTML|outerHTML|insertAdjacentHTML|document\.write|eval\(|https?:`).FindString(joinAssets("html/*")); found != "" {
		t.Error(found)
	}
}

func TestASiteCoversItsOriginalWithOrWithoutTheSource(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := swept(anyText.Draw(t, "text")+rapid.SampledFrom([]string{"", "\xff", "\xe2\x82", "\r"}).Draw(t, "odd"), mutant.Caught, mutant.Survived)
		gone := rapid.Bool().Draw(t, "gone")
		if gone {
			d.Sources = nil
		}
		body := block[pageBody](t, d, "body-0")
		for i, site := range block[page](t, d, "page").Files[0].Sites {
			if got, want := covered(body, site), safeLines(d.Sweep.Mutants[i].Original); got != want || gone != (body.Note != "") {
				t.Fatalf("site %d covers %q, not %q, under the note %q", i, got, want, body.Note)
			}
		}
	})
}

func TestEachLanguageIsColoured(t *testing.T) {
	for _, c := range []struct{ name, text, kinds string }{
		{"a.go", "if f(`/*😀`) // x", "2k1_1f1_6s2_4c"},
		{"a.py", `raise E(f"""a"b""") # x`, "5k1_1f1_10s2_3c"},
		{"a.ts", `x = /'/; a / 2; throw ''`, "4_3s6_1n2_5k1_2s"},
		{"a.sh", `exit $# # x`, "4k4_3c"},
		{"a.sql", `CHECK (a>0) -- x`, "5k4_1n2_4c"},
		{"a.go", "/* \u202e", "3c6x"},
		{"a.txt", "if", "2_"},
	} {
		shown := show([]byte(c.text))
		if shown.highlight(c.name, ""); shown.body().Kinds != c.kinds {
			t.Errorf("%s: %s", c.text, shown.body().Kinds)
		}
	}
}

func TestTheWorstFileComesFirst(t *testing.T) {
	var mutants []*mutant.Mutant
	for _, row := range []string{"a caught", "b known", "b known", "c caught", "c survived", "d survived", "e unfired", "e flaky"} {
		file, status, _ := strings.Cut(row, " ")
		mutants = append(mutants, &mutant.Mutant{File: file, Risk: map[string]int{"b": 90, "d": 40, "e": 80}[file], Known: status == "known", Verdict: mutant.Verdict{Status: mutant.Status(strings.Replace(status, "known", "survived", 1))}})
	}
	order := ""
	for _, group := range worstFirst(mutants) {
		order += group[0].File
	}
	if order != "edcba" {
		t.Error(order)
	}
}

func TestTheVerdictClaimsOnlyWhatWasMeasured(t *testing.T) {
	for want, change := range map[string]func(*mutant.Result){
		"fail 66.6% 1 refusal can be removed, and no test notices": func(*mutant.Result) {},
		"pass 66.6% Nothing is uncaught but the 1 that the lock knows": func(r *mutant.Result) {
			r.Mutants[2].Known, r.Gate = true, &mutant.Gate{Passed: true, MinScore: 1, Ratchet: &mutant.Score{Caught: 2, Scored: 2}}
		},
		"open Shard 1 of 3 1 edit can be made, and no test notices, in this shard": func(r *mutant.Result) {
			r.Shard, r.Gate.Passed, r.Mutants[0].Operator = &mutant.Shard{Index: 1, Count: 3}, true, "auth.compare"
		},
		"pass 0/0 There is nothing to mutate": func(r *mutant.Result) { r.Mutants, r.Score, r.Gate.Passed = nil, &mutant.Score{}, true },
	} {
		r := swept("x", mutant.Caught, mutant.Caught, mutant.Survived).Sweep
		change(r)
		if v := sweepVerdict(r); v.Tone+" "+v.Figure+" "+v.Headline != want {
			t.Errorf("%+v, not %s", v, want)
		}
	}
}

func TestAFieldCoversItsValueAndAContainerItsKey(t *testing.T) {
	d := forged("😀")
	var got []string
	for _, site := range block[page](t, d, "page").Files[0].Sites {
		got = append(got, site.Status+" "+covered(block[pageBody](t, d, "body-0"), site))
	}
	if !slices.Equal(got, []string{`unbound "😀"`, `bound "sum"`, "fail-open 0.5", "free null"}) {
		t.Error(got)
	}
}

// damaged has stored results that naysay would never write, each with the tone that its page must have.
var damaged = map[string]string{
	`{"Forge": {}}`: "invalid",
	`{"Forge": {"valid": true, "passed": true, "invalid": {}}}`: "invalid",
	`{"Forge": {"valid": true, "passed": true, "inputs": [null, {}], "fields": [null, {"status": "a.b c"}], "forgeries": [null], "warnings": [{"edits": [null]}],
		"controls": [null], "fuzz": {"failures": [null]}, "corpus": {"score": {}}}}`: "fail",
	`{"Certificate": {}}`:                              "invalid",
	`{"Certificate": {"valid": true, "proved": true}}`: "invalid",
	`{"Certificate": {"valid": true, "proved": true, "universes": [{}], "accepted_dishonest": 1}}`: "invalid",
	`{"Certificate": {"valid": true, "universes": [null, null], "counterexample": 1, "controls": [null], "bridge": {}, "reasons": [null],
		"bounds": [null, {"parts": [null]}], "does_not_prove": [null]}}`: "fail",
}

func TestADamagedResultIsNeverAPass(t *testing.T) {
	for text, tone := range damaged {
		if got := block[page](t, decoded[*Document](t, json.Unmarshal, text), "page").Verdict; got.Tone != tone {
			t.Errorf("%s: %+v", text, got)
		}
	}
}
