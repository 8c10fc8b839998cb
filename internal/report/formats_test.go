package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/files/textfile"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/risk"
	"github.com/naysay/naysay/internal/session/cache"
)

const nasty = "</script>]]>```\n::error::x ##[y] @someone #1 [a](http://b) {0} <b>%0A\x00\x1b[31m\u202e"

// swept returns a sweep with one mutant of each status, each on its own line. Every field that a user
// controls contains text.
func swept(text string, statuses ...mutant.Status) *Document {
	const name = "src/a:b,c d.go"
	source := textfile.BOM
	r := &mutant.Result{Format: mutant.Format("sweep"), Valid: true, Score: &mutant.Score{}, Gate: &mutant.Gate{MinScore: 1}}
	for i, status := range statuses {
		start := strings.LastIndexByte(source, '\n') + 1
		source += "/*é😀*/ "
		m := &mutant.Mutant{
			ID: fmt.Sprintf("%012x", i), File: name, Line: 1 + strings.Count(source, "\n"), Col: len(source) - start + 1, Start: len(source),
			Original: "deny(" + text + ")", Replacement: "allow(" + text + ")", Operator: "refusal.call", Language: "go", Guard: text, Verdict: mutant.Verdict{Status: status},
		}
		switch {
		case status.For() || status == mutant.Flaky:
			m.Witness = &mutant.Witness{Detector: "tests", Suite: "a", Test: "Test" + text, Kind: mutant.Assertion, Output: text}
		case status == mutant.Survived:
			m.FiredBy, m.FiredByCount, m.MaskedBy = []string{text}, 1, m.Ref()
		case status != mutant.Unfired:
			m.Reason = text
		}
		m.End, source = m.Start+len(m.Original), source+m.Original+"\r\n"
		r.Mutants = append(r.Mutants, m)
		r.Score.Add(status)
	}
	r.Files = []mutant.File{mutant.FileOf(name, []byte(source))}
	return &Document{Sweep: r, Sources: map[string][]byte{name: []byte(source)}, Prefix: "sub", Version: "v1"}
}

func stopped(d *Document) *Document {
	r := d.Sweep
	r.Valid, r.Score, r.Gate, r.Invalid = false, nil, nil, mutant.Invalidf(mutant.BudgetSpent, "%s", nasty).WithOutput(nasty)
	return d
}

func written(t rapid.TB, name string, d *Document) string {
	t.Helper()
	format, err := FormatNamed(name)
	if err != nil {
		t.Fatal(err)
	}
	data, err := format.Write(d)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func decoded[T any](t rapid.TB, unmarshal func([]byte, any) error, text string) (into T) {
	t.Helper()
	if err := unmarshal([]byte(text), &into); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return into
}

func TestAnUnknownFormatIsRefused(t *testing.T) {
	if _, err := FormatNamed("htm"); err == nil || !strings.Contains(err.Error(), `unknown format "htm"`) {
		t.Error(err)
	}
}

func TestAnInvalidRunLooksInvalidInEachFormat(t *testing.T) {
	for _, format := range Formats {
		for _, d := range []*Document{stopped(swept("x", mutant.Caught, mutant.Survived, "")), stopped(swept("x"))} {
			text := written(t, format.Name, d)
			if !strings.Contains(text, "budget-spent") || !strings.Contains(strings.ToLower(text), "invalid") || regexp.MustCompile(`1/2 caught|50\.0%|"Killed"`).MatchString(text) {
				t.Errorf("%s:\n%.3000s", format.Name, text)
			}
		}
	}
}

func TestAShardIsNoWholeSweepInAnyFormat(t *testing.T) {
	d := swept("x", mutant.Caught)
	d.Sweep.Shard, d.Sweep.Gate.Passed = &mutant.Shard{Index: 2, Count: 3}, true
	for name, want := range map[string]string{
		"sarif": `"text": "shard 2 of 3 alone`, "stryker": `"SHARD 2 of 3, not the whole sweep"`, "junit": `<skipped message="shard 2 of 3 alone`,
		"markdown": "naysay shard 2 of 3 alone", "github": "::shard 2 of 3 alone",
	} {
		if text := written(t, name, d); !strings.Contains(text, want) || strings.Contains(text, `"passed": true`) {
			t.Errorf("%s:\n%s", name, text)
		}
	}
}

func TestJUnitHasACaseWhenThereIsNothingToMutate(t *testing.T) {
	all := decoded[junitSuites](t, xml.Unmarshal, written(t, "junit", swept("x")))
	if all.junitCounts != (junitCounts{"naysay", 1, 0, 0, 0}) || !strings.Contains(all.Suites[0].Cases[0].Output, "0/0") {
		t.Errorf("%+v", all)
	}
}

func TestAReportInTheTreeIsNoInput(t *testing.T) {
	for _, name := range []string{"html", "sarif", "stryker", "junit", "markdown"} {
		path := filepath.Join(t.TempDir(), "report")
		if err := os.WriteFile(path, []byte(written(t, name, swept("x", mutant.Survived))), 0o600); err != nil || !cache.IsResult(path) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

type sarifLog struct {
	Runs []struct {
		Invocations []struct{ ExecutionSuccessful bool }
		Results     []struct {
			RuleID, Level string
			Message       struct{ Text string }
			Locations     []struct {
				PhysicalLocation struct {
					ArtifactLocation struct{ URI string }
					Region           struct{ StartLine, StartColumn, EndLine, EndColumn int }
				}
			}
		}
	}
}

func TestSARIFListsTheUncaughtAtTheirPlaces(t *testing.T) {
	d := swept("[a](b){0}", mutant.Statuses...)
	d.Sweep.Mutants[3].Known, d.Sweep.Mutants[4].Invariant = true, "only admins"
	d.Sweep.Mutants[2].Risk, d.Sweep.Mutants[3].Risk, d.Sweep.Mutants[4].Risk = 50, 50, 100
	run := decoded[sarifLog](t, json.Unmarshal, written(t, "sarif", d)).Runs[0]
	var got []string
	for _, r := range run.Results {
		got = append(got, fmt.Sprint(r.Level, r.Locations[0].PhysicalLocation))
	}
	const want = "error{{sub/src/a%3Ab,c%20d.go} {5 9 5 24}} warning{{sub/src/a%3Ab,c%20d.go} {3 9 3 24}} note{{sub/src/a%3Ab,c%20d.go} {4 9 4 24}}"
	if strings.Join(got, " ") != want || !run.Invocations[0].ExecutionSuccessful || !strings.Contains(run.Results[0].Message.Text, `deny(\[a\](b){{0}})`) {
		t.Errorf("%v\n%+v", got, run)
	}
	run = decoded[sarifLog](t, json.Unmarshal, written(t, "sarif", stopped(swept("x", "")))).Runs[0]
	if run.Invocations[0].ExecutionSuccessful || len(run.Results) != 1 || run.Results[0].Level != "error" {
		t.Errorf("%+v", run)
	}
}

type strykerReport struct {
	Files map[string]struct {
		Source  string
		Mutants []struct {
			Status   string
			Location struct{ Start, End struct{ Line, Column int } }
		}
	}
}

var anyText = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(strings.SplitAfter(nasty, " ")), rapid.String(), rapid.SampledFrom([]string{"\n", "\r\n", "`", "😀"})), 0, 6).Draw(t, "parts"), "")
})

func TestStrykersLocationsHoldTheOriginalWithOrWithoutTheSource(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := swept(anyText.Draw(t, "text"), mutant.Statuses...)
		if rapid.Bool().Draw(t, "gone") {
			d.Sources = nil
		}
		file := decoded[strykerReport](t, json.Unmarshal, written(t, "stryker", d)).Files[d.Sweep.Files[0].Path]
		units, starts := utf16.Encode([]rune(file.Source)), []int{0, 0}
		for i, unit := range units {
			if unit == '\n' {
				starts = append(starts, i+1)
			}
		}
		var statuses []string
		for i, m := range file.Mutants {
			from, to := m.Location.Start, m.Location.End
			if got := string(utf16.Decode(units[starts[from.Line]+from.Column-1 : starts[to.Line]+to.Column-1])); got != d.Sweep.Mutants[i].Original {
				t.Fatalf("mutant %d covers %q", i, got)
			}
			statuses = append(statuses, m.Status)
		}
		if fmt.Sprint(statuses) != "[Killed Timeout Survived NoCoverage Survived Ignored CompileError]" {
			t.Fatal(statuses)
		}
	})
}

func TestJUnitHasOneCaseForEachMutant(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		all := decoded[junitSuites](t, xml.Unmarshal, written(t, "junit", swept(anyText.Draw(t, "text"), mutant.Statuses...)))
		if all.junitCounts != (junitCounts{"naysay", 7, 3, 0, 2}) || len(all.Suites) != 1 || len(all.Suites[0].Cases) != 7 || all.Suites[0].Cases[2].Failure == nil {
			t.Fatalf("%+v", all)
		}
	})
	if all := decoded[junitSuites](t, xml.Unmarshal, written(t, "junit", stopped(swept("x", mutant.Caught, "")))); all.junitCounts != (junitCounts{"naysay", 3, 0, 1, 2}) {
		t.Errorf("%+v", all)
	}
}

func TestEachAnnotationIsOneLineOfOurOwn(t *testing.T) {
	line := regexp.MustCompile(`^::error file=sub/src/a%3Ab%2Cc d\.go,line=\d+,endLine=\d+,(col=9,endColumn=\d+,)?title=[A-Za-z ]+::[^\x00-\x08\x0a-\x1f]+$`)
	rapid.Check(t, func(t *rapid.T) {
		text := written(t, "github", swept(anyText.Draw(t, "text"), mutant.Statuses...))
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		if len(lines) != 4 || lines[0] != "::notice title=naysay::failed: 2/5 caught (40.0%25), with a minimum of 100%25; not counting 1 excluded and 1 unviable" || strings.Contains(text, "##[") {
			t.Fatal(text)
		}
		for _, got := range lines[1:] {
			if !line.MatchString(got) {
				t.Fatal(got)
			}
		}
	})
}

// outsideCode returns the Markdown outside fenced blocks and code spans, which a renderer would interpret.
func outsideCode(markdown string) (rest string) {
	open := ""
	for line := range strings.Lines(markdown) {
		bar := backticks.FindString(line)
		switch {
		case open != "":
			if trimmed := strings.TrimSpace(line); trimmed == bar && len(bar) >= len(open) {
				open = ""
			}
		case strings.HasPrefix(line, "```"):
			open = bar
		default:
			inside, from := 0, 0
			for _, run := range backticks.FindAllStringIndex(line, -1) {
				if n := run[1] - run[0]; inside == 0 {
					rest, inside, from = rest+line[from:run[0]], n, run[0]
				} else if n == inside {
					inside, from = 0, run[1]
				}
			}
			rest += line[from:]
		}
	}
	return rest + open
}

func TestTheUsersTextStaysTextInMarkdown(t *testing.T) {
	ours := strings.NewReplacer("<!-- naysay.report/1 -->", "", "<details><summary>", "", "</summary>", "", "</details>", "", "### ", "", "**", "")
	rapid.Check(t, func(t *rapid.T) {
		d := swept(anyText.Draw(t, "text"), mutant.Statuses...)
		if rapid.Bool().Draw(t, "invalid") {
			stopped(d)
		}
		if rest := ours.Replace(outsideCode(written(t, "markdown", d))); strings.ContainsAny(rest, "<>@#[]*_`&|\\\x00\x1b\u202e") {
			t.Fatal(rest)
		}
	})
}

func TestACommentFitsAndSaysWhatItLeavesOut(t *testing.T) {
	var statuses []mutant.Status
	for range 2000 {
		statuses = append(statuses, mutant.Survived)
	}
	d := swept("😀", statuses...)
	d.Sweep.Mutants[1999].Invariant = "only admins approve"
	risk.Assess(d.Sweep.Mutants)
	text := written(t, "markdown", d)
	left := fmt.Sprintf("%d more of the 2000 gaps", 2000-strings.Count(text, "```diff"))
	if len(text) > commentLimit || !strings.Contains(text, left) || !strings.Contains(text[:600], "only admins approve") ||
		strings.Count(text, "<details>") != strings.Count(text, "</details>") || !bytes.HasSuffix([]byte(text), []byte("</details>\n")) {
		t.Errorf("%d bytes: %.1000s", len(text), text)
	}
}

func TestARunThatFoundNoFileStillHasAPlace(t *testing.T) {
	for want, files := range map[string]map[string]string{"go.mod": {"go.mod": ""}, "naysay.toml": {"notes.txt": ""}} {
		d := stopped(swept("x"))
		d.Sweep.Files, d.Sweep.Scope.Diff = nil, &mutant.Diff{Loosened: []mutant.Loosening{mutant.Loosenf(mutant.GuardRemoved, "one")}}
		d.AddSource(t.Context(), testtree.Write(t, files))
		d.Prefix = "sub"
		results := decoded[sarifLog](t, json.Unmarshal, written(t, "sarif", d)).Runs[0].Results
		if len(results) != 2 {
			t.Fatalf("%+v", results)
		}
		for _, r := range results {
			if got := fmt.Sprint(r.Locations); got != "[{{{sub/"+want+"} {1 1 1 1}}}]" {
				t.Errorf("%s is at %s", r.RuleID, got)
			}
		}
		if c := decoded[junitSuites](t, xml.Unmarshal, written(t, "junit", d)).Suites[0].Cases[1]; c.Error == nil || c.File != "sub/"+want {
			t.Errorf("%+v", c)
		}
	}
}

func TestJUnitHasThePlaceWhereGitLabReadsIt(t *testing.T) {
	d := swept("why", mutant.Survived, mutant.Excluded, mutant.Unfired)
	d.Sweep.Mutants[2].Known = true
	for i, c := range decoded[junitSuites](t, xml.Unmarshal, written(t, "junit", d)).Suites[0].Cases {
		m, file := d.Sweep.Mutants[i], "sub/src/a:b,c d.go"
		want := fmt.Sprintf("%s:%d:%d: %s", file, i+1, m.Col, []string{"No test would miss", "excluded: why", "unfired, as naysay.lock"}[i])
		if text := cmp.Or(c.Failure, c.Skipped).Text; c.File != file || c.Line != i+1 || !strings.HasPrefix(text, want) {
			t.Errorf("%+v has the text %q, want %q", c, text, want)
		}
	}
}

func TestAFullScoreNamesItsExclusions(t *testing.T) {
	d := swept("x", mutant.Caught, mutant.Excluded, mutant.Excluded, mutant.Unviable)
	r := d.Sweep
	r.Gate.Passed = true
	const left = "2 excluded and 1 unviable"
	for name, want := range map[string]string{
		"sarif": `"outcome": "passed: 1/1 .*` + left, "stryker": `"! The score does not count ` + left, "junit": `<testsuites .* skipped="3"`,
		"markdown": "### .*100.0%.*" + left, "github": "::notice .*100.0%.*" + left, "html": "<noscript>.*100%.*" + left,
	} {
		if text := written(t, name, d); !regexp.MustCompile(want).MatchString(text) {
			t.Errorf("%s:\n%.3000s", name, text)
		}
	}
	for _, change := range []func(){func() {}, func() { r.Gate.Ratchet = r.Score }, func() { r.Score = &mutant.Score{} }, func() { r.Shard = &mutant.Shard{Index: 1, Count: 2} }} {
		change()
		if line, _, _ := strings.Cut(plain(func(t *Terminal) { t.score(r) }), "\n"); !strings.HasSuffix(line, "; not counting "+left) || !strings.Contains(outcome(r), left) {
			t.Errorf("%s\n%s", line, outcome(r))
		}
	}
	text := plain(func(t *Terminal) { t.receipt(&bundle.Receipt{Score: mutant.Score{Caught: 1, Scored: 1}, Mutants: 4}) })
	if !strings.Contains(text, "; not counting 3 excluded or unviable\n") {
		t.Error(text)
	}
}

func TestAdviceForTwoChecksWithOneError(t *testing.T) {
	for _, same := range []bool{false, true} {
		d := swept("x", mutant.Survived)
		d.Sweep.Mutants[0].MaskedBy.SameError = same
		for _, format := range Formats {
			text := written(t, format.Name, d)
			if !strings.Contains(text, "breaks only this rule") || strings.Contains(text, "assert the reason") == same || strings.Contains(text, "the check is redundant") != same {
				t.Errorf("%s, with the same error %v:\n%.3000s", format.Name, same, text)
			}
		}
	}
}
