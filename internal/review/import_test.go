package review

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const source = "package a\n\nfunc f(n int) error {\n\tif n < 0 {\n\t\treturn errNegative\n\t}\n\treturn nil\n}\n"

func withSource(text string) Sources {
	return func(path string) (string, []byte) {
		if path != "src/a b.go" {
			return path, nil
		}
		return path, []byte(text)
	}
}

func survivor(id, status string) string {
	start := strings.Index(source, "return errNegative")
	return fmt.Sprintf(`{"id":%q,"status":%q,"file":"src/a b.go","line":5,"col":3,"start":%d,"end":%d,"operator":"refusal.return","guard":"if n < 0",
		"original":"return errNegative","replacement":"if false { return errNegative }"}`, id, status, start, start+len("return errNegative"))
}

func sweepOf(mutants ...string) string {
	return fmt.Sprintf(`{"format":"naysay.sweep/1","valid":true,"scope":{"operators":[{"name":"refusal.return"}]},"files":[{"path":"src/a b.go","sha256":"%x"}],"mutants":[%s]}`, sha256.Sum256([]byte(source)), strings.Join(mutants, ","))
}

func sarifOf(results ...string) string {
	return `{"version":"2.1.0","runs":[{"tool":{"driver":{"name":"lint","rules":[
		{"id":"quiet","defaultConfiguration":{"level":"note"},"messageStrings":{"m":{"text":"{0} is {{odd}}"}}},{"id":"grave","properties":{"security-severity":"9.1"}}]},
		"extensions":[{"name":"pack","rules":[{"id":"packed","defaultConfiguration":{"level":"error"},"shortDescription":{"text":"from a pack"}}]}]},
		"originalUriBaseIds":{"SRC":{"uri":"src/","uriBaseId":"ROOT"},"ROOT":{"uri":"file:///elsewhere/"},"LOOP":{"uriBaseId":"LOOP"}},
		"artifacts":[{"location":{"uri":"a%20b.go","uriBaseId":"SRC"}}],"results":[` + strings.Join(results, ",") + `]}]}`
}

func TestOneFindingForEachUncaughtMutant(t *testing.T) {
	var mutants []string
	for _, status := range []string{"caught", "timeout", "survived", "unfired", "flaky", "excluded", "unviable"} {
		mutants = append(mutants, survivor(status, status))
	}
	with := func(id, old, replacement string) string {
		return strings.Replace(survivor(id, "survived"), old, replacement, 1)
	}
	mutants = append(mutants, with("passed-on", ".return", ".pass"), with("lost", `"col"`, `"lost":{},"masked_by":{"file":"b.go"},"col"`),
		with("declared", `"refusal.return"`, `"declared","invariant":"no debts"`), with("inserted", `"original":"return errNegative"`, `"original":""`))
	l, got := opened(t, t.TempDir()), ""
	imported(t, l, sweepOf(mutants...), withSource(source))
	for _, f := range l.findings {
		got += fmt.Sprintln(f.Mutant, f.Severity, f.Grade)
	}
	if got != "lost high strong\ndeclared high strong\nsurvived medium strong\nflaky medium strong\ninserted medium moderate\nunfired medium strong\npassed-on low strong\n" {
		t.Error(got)
	}
	if f := l.findings[2]; f.Title != "no test misses return errNegative" || f.Place() != "src/a b.go:5:3" || !strings.Contains(l.Capture(f).Body, "+\t\tif false { return errNegative }\n") {
		t.Error(f, l.Capture(f))
	}
}

func TestACodeFindingsIDFollowsFromItsMutantAndNotFromTheRun(t *testing.T) {
	a, b := opened(t, t.TempDir()), opened(t, t.TempDir())
	imported(t, a, sweepOf(survivor("aa", "survived")), withSource(source))
	imported(t, b, sweepOf(survivor("bb", "unfired"), strings.Replace(survivor("aa", "unfired"), `"line":5`, `"line":9`, 1)), withSource("// moved\n"+source))
	if first, moved := a.findings[0], b.findings[1]; first.ID != moved.ID || first.ID == b.findings[0].ID || first.CaptureID == moved.CaptureID || moved.Grade != moderate {
		t.Error(a.state(), b.state())
	}
}

func TestImportingAgainAddsNothingAndLosesNoVerdict(t *testing.T) {
	text := strings.Replace(capturesOf(seen{"a.example", "a", high, true}, seen{"a.example", "b", high, true}), `"title":"b"`, `"title":""`, 1)
	l := opened(t, t.TempDir())
	imported(t, l, text, noSources)
	must(t, says(l, l.findings[0], verdict(needsReview)))
	before := l.text()
	for _, again := range []string{text, strings.NewReplacer(`"title":"a"`, `"title":"new"`, `"high"`, `"critical"`).Replace(text)} {
		if done := imported(t, l, again, noSources); done.Added != 0 || done.Known != 1 || len(done.Refused) != 1 || l.text() != before {
			t.Error(done, l.text())
		}
	}
}

func TestWhatWasRefusedIsRefusedAgain(t *testing.T) {
	l, text := opened(t, t.TempDir()), sarifOf(`{"level":"Error","message":{"text":"t"}}`)
	imported(t, l, text, noSources)
	before := l.text()
	if done := imported(t, l, text, noSources); len(done.Refused) != 1 || done.Known != 0 || l.text() != before {
		t.Error(done, l.text())
	}
}

func TestALaterSweepClosesAndReopens(t *testing.T) {
	l, first := opened(t, t.TempDir()), sweepOf(survivor("aa", "survived"))
	imported(t, l, first, noSources)
	f := l.findings[0]
	if done := imported(t, l, sweepOf(strings.Replace(survivor("aa", "caught"), `"col"`, `"witness":{"test":"TestNegative"},"col"`, 1)), noSources); done.Fixed != 1 || f.Open || f.Fixed != "caught by TestNegative" {
		t.Error(done, f)
	}
	if imported(t, l, first, noSources); f.Open {
		t.Error("the old result opened it again")
	}
	if done := imported(t, l, sweepOf(survivor("aa", "unfired")), noSources); done.Reopened != 1 || !f.Open {
		t.Error(done, f)
	}
	for word, want := range map[string]string{"accepted": "accepted test_gap", "dead-code": "rejected dead_code", "equivalent": "rejected equivalent", "rejected": "rejected "} {
		if _, err := l.Decide(f, word, "me", "why"); err != nil || fmt.Sprint(*f.Decision, " ", f.Class) != want {
			t.Error(word, err, l.state())
		}
	}
}

func TestWhatAToolNoLongerFindsIsClosed(t *testing.T) {
	swept, mended := sweepOf(survivor("aa", "survived")), forged[:strings.Index(forged, `,"forgeries"`)]+`,"forgeries":[]}`
	linted, changed := sarifOf(`{"message":{"text":"t"},"locations":[{"physicalLocation":{"artifactLocation":{"index":0},"region":{"startLine":5}}}]}`), strings.Replace(source, "n < 0", "n > 9", 1)
	for _, c := range []struct{ first, later, source, want string }{
		{swept, sweepOf(), source, gone},
		{swept, strings.Replace(sweepOf(), `"operators"`, `"diff":{},"operators"`, 1), source, ""},
		{swept, strings.Replace(sweepOf(), ".return", ".pass", 1), source, ""},
		{swept, strings.Replace(sweepOf(), "a b.go", "other.go", 1), source, ""},
		{forged, mended, source, gone},
		{forged, strings.Replace(mended, `"v"`, `"w"`, 1), source, ""},
		{forged, strings.Replace(mended, `"b"`, `"c"`, 1), source, ""},
		{refuted, strings.Replace(refuted, `"valid"`, `"proved":true,"valid"`, 1), source, "proved"},
		{linted, sarifOf(), changed, gone},
		{linted, sarifOf(), source, ""},
		{linted, strings.Replace(sarifOf(), "lint", "other", 1), changed, ""},
		// The same line with other code around it is a new finding, unless it comes from a report that was
		// already imported.
		{linted, linted + " ", changed, gone},
		{linted, linted, changed, ""},
	} {
		l := opened(t, t.TempDir())
		imported(t, l, c.first, withSource(source))
		if done := imported(t, l, c.later, withSource(c.source)); l.findings[0].Fixed != c.want || (done.Added == 1) != (c.later == linted+" ") {
			t.Errorf("after %s: %s", c.later, l.state())
		}
	}
}

func TestAQuoteThatIsNotInItsOwnCaptureIsRefusedAndRecorded(t *testing.T) {
	good := capturesOf(seen{"a.example", "first", high, true}, seen{"b.example", "second", high, true})
	for _, c := range [][3]string{
		{`"quote":"` + proof, `"quote":"only in capture number 1`, `quote-not-in-capture: its quote "only in capture number 1"`},
		{`"quote":"` + proof, `"quote":" `, unquoted},
		{`"quote":"` + proof + `"`, `"quote":null`, unquoted},
		{`"capture_index":0`, `"capture_index":2`, noCapture},
		{`"capture_index":0`, `"capture_index":null`, noCapture},
		{`"status":200`, `"status":99`, noCapture},
		{`"status":200`, `"status":200.5`, noCapture},
		{`"kind":"Header"`, `"kind":7`, "malformed-finding: it has no kind"},
		{`"severity":"high"`, `"severity":"High"`, `its severity "High"`},
	} {
		root := t.TempDir()
		done := imported(t, opened(t, root), strings.Replace(good, c[0], c[1], 1), noSources)
		if l := opened(t, root); len(l.findings) != 1 || len(l.refusals) != 1 || len(done.Refused) != 1 || l.refusals[0].Title != "first" {
			t.Errorf("%s: %s", c[1], l.text())
		} else {
			failsWith(t, &l.refusals[0], c[2])
		}
	}
}

func TestRepliesAndReviewsInAnImportCountForNothing(t *testing.T) {
	plain, _ := single(t, high, true)
	l := opened(t, t.TempDir())
	imported(t, l, strings.NewReplacer(`"kind"`, `"reply":`+verdict(reject)+`,"status":"accepted","kind"`, `"run_id"`, `"review":{"decision":"accepted"},"run_id"`).Replace(capturesOf(seen{"a.example", "open", high, true})), noSources)
	if l.state() != plain.state() {
		t.Error(l.state())
	}
}

func TestTheDeterministicLayerNeverRaisesASeverity(t *testing.T) {
	for _, severity := range severities {
		for want, c := range map[Grade]candidate{
			thin: {capture: &Capture{}, noEvidence: true, request: true}, moderate: {capture: &Capture{Body: proof}}, strong: {capture: &Capture{Body: proof}, request: true},
		} {
			c.Claim = Claim{Kind: "k", Title: "t", Quote: c.capture.Body, Original: severity}
			capped := want == thin && (severity == high || severity == critical)
			if claim, _ := c.validate(); claim.Grade != want || capped && claim.Severity != medium || !capped && claim.Severity != severity {
				t.Errorf("%s on %s evidence became %+v", severity, want, claim)
			}
		}
	}
}

var sarifResults = map[string]string{
	`{"level":"error","message":{"text":"with  no\nevidence, and more than forty characters"}}`:                                                                                                      `lint|with no evidence, and more than forty characters|high→medium|thin|||`,
	`{"ruleIndex":0,"message":{"id":"m","arguments":["x"]},"locations":[{"physicalLocation":{"artifactLocation":{"index":0},"region":{"startLine":4,"endLine":5}}}]}`:                                "quiet|x is {odd}|low→low|moderate|src/a b.go:4:1||if n < 0 {\n\t\treturn errNegative",
	`{"ruleId":"grave","message":{"text":"t"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"./src/a%20b.go"},"region":{"startLine":4,"startColumn":5,"snippet":{"text":"n < 0"}}}}]}`: `grave|t|critical→critical|moderate|src/a b.go:4:5||n < 0`,
	`{"ruleId":"grave","message":{"text":"t"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"src/a%20b.go"},"region":{"startLine":99}}}]}`:                                             `grave|t|critical→medium|thin|src/a b.go:99:1||`,
	`{"ruleId":"r","message":{"text":"t"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"gone.go","uriBaseId":"LOOP"},"region":{"snippet":{"text":"a\r\nb"}}}}]}`:                      "r|t|medium→medium|moderate|gone.go||a\nb",
	`{"rule":{"index":0,"toolComponent":{"index":0}},"message":{},"suppressions":[{"status":"rejected"}]}`:                                                                                           `packed|from a pack|high→medium|thin|||`,
	`{"ruleId":"r","message":{"text":"t"},"properties":{"security-severity":4},"webRequest":{"target":"https://A.example/x"},"webResponse":{"statusCode":200,"body":{"text":"first\nsecond"}}}`:      `r|t|medium→medium|strong||a.example|first`,
	`{"ruleId":"r","message":{"text":"t"},"locations":[{"physicalLocation":{"artifactLocation":{"index":0},"region":{"startLine":4,"snippet":{"text":"n > 0"}}}}]}`:                                  unquoted,
	`{"level":"Error","message":{"text":"t"}}`:                      malformed,
	`{"message":{"text":"cut \ud83d"}}`:                             "lint|cut \ufffd|medium→medium|thin|||",
	`{"kind":"pass","message":{"text":"t"}}`:                        ``,
	`{"suppressions":[{"kind":"inSource"}],"message":{"text":"t"}}`: ``,
	`{"baselineState":"absent","message":{"text":"t"}}`:             ``,
}

func TestSARIF(t *testing.T) {
	for result, want := range sarifResults {
		l, got := opened(t, t.TempDir()), ""
		// Two that are alike are two findings.
		done := imported(t, l, sarifOf(result, result), withSource("\ufeff"+strings.ReplaceAll(source, "\n", "\r\n")))
		if len(done.Refused) == 2 {
			got = done.Refused[0].Rule
		} else if len(l.findings) == 2 {
			f := l.findings[0]
			got = fmt.Sprintf("%s|%s|%s→%s|%s|%s|%s|%s", f.Kind, f.Title, f.Original, f.Severity, f.Grade, strings.TrimSuffix(f.Place(), f.Host), f.Host, f.Quote)
			if f.Grade == thin && says(l, f, adjust(high, f.Title+f.Title)) == nil || f.CeilingEnforced != (f.Original != f.Severity) {
				t.Error(l.state())
			}
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", result, got, want)
		}
	}
}

const (
	forged  = `{"format":"naysay.forge/1","valid":true,"command":["v","{}"],"inputs":[{"path":"b"}],"warnings":[{"id":"w"}],"forgeries":[{"id":"f","input":"b","classes":["delete"],"edits":[{"file":"a.json","pointer":"/x","what":"it is taken out"}]}]}`
	refuted = `{"format":"naysay.prove/1","valid":true,"theorem":"sound","accepted_dishonest":2,"counterexample":{ "n": 1 },"controls":[{"counterexample":0}]}`
)

func TestOneFindingForEachForgeryAndCounterexample(t *testing.T) {
	l := opened(t, t.TempDir())
	respelt := strings.NewReplacer(`"v"`, `"./v"`, `"b"`, `"./b/"`, `"f"`, `"g"`).Replace(forged)
	for _, text := range []string{forged, respelt, refuted, `{"format":"naysay.prove/1","valid":true,"proved":true,"counterexample":null}`} {
		imported(t, l, text, noSources)
	}
	if len(l.findings) != 2 || l.findings[0].Title != "accepted although a.json#/x: it is taken out" || l.findings[1].Quote != `{"n":1}` || l.findings[1].Grade != strong {
		t.Error(l.state())
	}
}

func TestAForgerysSeverityFollowsWhatWasForged(t *testing.T) {
	for _, c := range []struct {
		classes, pointer string
		want             Severity
	}{
		{`"delete"`, "/x", medium},
		{`"blank"`, "/payload/exp", high},
		{`"retype","change"`, "/x", high},
		{`"key-confusion"`, "/signature", critical},
		{`"cross"`, "/invoice", critical},
	} {
		l := opened(t, t.TempDir())
		imported(t, l, strings.NewReplacer(`"delete"`, c.classes, "/x", c.pointer).Replace(forged), noSources)
		if got := l.findings[0].Severity; got != c.want {
			t.Errorf("%s of %s is %s, want %s", c.classes, c.pointer, got, c.want)
		}
	}
}

var badFiles = map[string]string{
	``:                             "in.json:1:1: it is not valid JSON",
	"{\n\"runs\": [}":              "in.json:2:10: it is not valid JSON",
	`{"runs":[],"runs":[]}`:        "duplicate",
	`{}`:                           "is not a naysay result",
	`{"format":"naysay.sweep/2"}`:  `the format "naysay.sweep/2"`,
	`{"format":"naysay.ledger/1"}`: "an import brings no verdicts or decisions",
	`{"format":"naysay.sweep/1","invalid":{"reason":"baseline-red","detail":"d"}}`: "no-evidence: in.json records a run that was not valid (baseline-red: d)",
	sweepOf(`null`):                                             "/mutants/0 has no id",
	sweepOf(survivor("aa", "Survived")):                         "no known status",
	sweepOf(`{"line":"5"}`):                                     `the value at "/mutants/0/line" has the wrong type`,
	strings.Replace(forged, `"f"`, `""`, 1):                     "/forgeries/0 has no id",
	strings.Replace(forged, `"f"`, `1`, 1):                      `"/forgeries/0/id" has the wrong type`,
	strings.Replace(refuted, `2`, `"2"`, 1):                     `"/accepted_dishonest" has the wrong type`,
	`{"format":"naysay.prove/1","valid":true}`:                  "neither proved",
	`{"format":"naysay.sweep/1","valid":true}`:                  `has no list of "mutants"`,
	`{"format":"naysay.forge/1","valid":true,"forgeries":null}`: `has no list of "forgeries"`,
	`{"captures":[],"findings":[]}`:                             `lacks "run_id"`,
	`{"captures":{}}`:                                           `"/captures" has the wrong type`,
	`{"version":"1.0.0","runs":[]}`:                             `the SARIF version "1.0.0"`,
	`{"version":"2.1.0","runs":{}}`:                             `"/runs" has the wrong type`,
	`{"version":"2.1.0","runs":[]}`:                             "no run of any tool",
	`{"version":"2.1.0","runs":[{}]}`:                           "has no list of results",
	`{"version":"2.1.0","runs":[{"results":[],"invocations":[{"executionSuccessful":false}]}]}`: "its tool failed",
}

func TestAFileThatShowsNothingIsRefused(t *testing.T) {
	for text, want := range badFiles {
		_, err := ReadBatch("in.json", []byte(text), noSources)
		failsWith(t, err, want)
	}
	l, _ := single(t, low, true)
	must(t, os.WriteFile(l.path(), []byte(l.text()+"edited\n"), 0o600))
	_, err := l.Import(&Batch{})
	failsWith(t, err, "ledger-edited")
}

func FuzzReadBatch(f *testing.F) {
	for text := range badFiles {
		f.Add(text)
	}
	for result := range sarifResults {
		f.Add(sarifOf(result))
	}
	for _, text := range []string{forged, refuted, sweepOf(survivor("aa", "survived")), capturesOf(seen{"a.example", "a", low, true})} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		batch, err := ReadBatch("in.json", []byte(text), withSource(source))
		if err != nil {
			return
		}
		for _, c := range batch.candidates {
			if claim, refused := c.validate(); refused == nil && (!strings.Contains(c.capture.Body, claim.Quote) || claim.Severity.rank() > c.Original.rank()) {
				t.Errorf("%+v got in", claim)
			}
		}
	})
}

func TestIDsAreThoseThatPythonGives(t *testing.T) {
	fields := map[string]any{"b": "<&>\"\\/\b\f\n\r\t\x00\x1f\x7f é\u2028😀\ufffd", "a": 200, "": ""}
	text, _ := json.Marshal(fields)
	python := exec.Command("python3", "-c", `import hashlib, json, sys; print(hashlib.sha256((json.dumps(json.load(sys.stdin.buffer), sort_keys=True, indent=2) + "\n").encode()).hexdigest())`)
	python.Stdin = strings.NewReader(string(text))
	if want, err := python.Output(); digest(fields)+"\n" != string(want) {
		t.Errorf("got %s, want %s %v", digest(fields), want, err)
	}
}

func TestSecretsInOtherToolsFindingsStayOutOfTheLedger(t *testing.T) {
	const url = "postgres://app:hunter2hunter2@db/x"
	root := t.TempDir()
	l := opened(t, root)
	finding := func(quote string) string {
		return fmt.Sprintf(`{"capture_index":0,"kind":"leak","title":%q,"quote":%q,"severity":"high"}`, url, quote)
	}
	captures := fmt.Sprintf(`{"run_id":"r","captures":[{"action_id":"get -> https://app:hunter2hunter2@h/","status":200,"body":%q}],"findings":[%s,%s,%s]}`,
		"uses "+url, finding(url), finding("app:hunter2h"), finding(strings.Replace(url, "hunter2@", "@", 1)))
	if done := imported(t, l, captures, noSources); done.Added != 2 || len(done.Refused) != 1 || done.Refused[0].Rule != unquoted {
		t.Errorf("a quote must be checked before it is redacted: %+v", done)
	}

	code := "package a\n\nvar db = \"" + url + "\"\n"
	result := `{"ruleId":"grave","message":{"text":"a password"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"src/a%20b.go"},"region":{"startLine":3}}}]}`
	if done := imported(t, l, sarifOf(result), withSource(code)); done.Added != 1 || done.Unread != 0 {
		t.Errorf("SARIF: %+v", done)
	}
	if done := imported(t, l, sarifOf(), withSource(code)); done.Fixed != 0 {
		t.Errorf("redaction passed for a change to the code: %+v", done)
	}
	if done := imported(t, l, sarifOf()+" ", withSource(source)); done.Fixed != 1 {
		t.Errorf("the code has changed: %+v", done)
	}

	if text := opened(t, root).text(); strings.Contains(text, "hunter2") || !strings.Contains(text, "postgres://app:[redacted]@db/x") {
		t.Error(text)
	}
}
