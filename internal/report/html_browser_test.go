//go:build chromium

package report

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/prove"
)

func TestInChromium(t *testing.T) {
	browser := newBrowser(t)
	for _, c := range []struct {
		name string
		run  func(*testing.T, context.Context)
	}{
		{"a survivor is found by mouse", byMouse},
		{"a survivor is found by keyboard", byKeyboard},
		{"overlapping sites can each be opened", overlapping},
		{"the gate and what narrows it are told", gateAndScope},
		{"a search finds the tests that fired a mutant", searchByTest},
		{"kinds of guard are filtered, and chips count under the other filters", chipCounts},
		{"Back returns to the same spot", backAndForward},
		{"what is held back can be opened", heldBack},
		{"a full score names its exclusions, and a minimum is a percentage", fullScore},
		{"statuses are explained in the page", statusesExplained},
		{"a masked check has advice that can be followed", maskedAdvice},
		{"hostile text does no harm", hostileText},
		{"an invalid run has no score", invalidRuns},
		{"a damaged result is drawn", damagedResults},
		{"forge colours each field", forgeResult},
		{"a certificate shows its bounds", certificate},
		{"a large result is drawn in part", largeResult},
		{"Stryker's viewer shows our score", strykersViewer},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(t, browser) })
	}
}

// eachStatus has one mutant of each status, on lines 1 to 7. The first masks the survivor, which is on
// line 3.
func eachStatus() *Document {
	d := swept("x", mutant.Statuses...)
	mutants := d.Sweep.Mutants
	mutants[2].MaskedBy, mutants[0].Witness.Output, mutants[3].Operator = mutants[0].Ref(), "got nil, want an error", "auth.compare"
	return d
}

func byMouse(t *testing.T, browser context.Context) {
	b := openReport(t, browser, eachStatus(), "")
	b.shows(".outcome", "40%", "Gate failed", "2/5 caught")
	b.has(7, ".map .mark")
	b.click(".map .mark.survived")
	b.shows(".diff .del", "/*é😀*/ deny(x)")
	b.shows(".diff .ins", "/*é😀*/ allow(x)")
	b.shows(".card", "x fired it and did not notice", "naysay show 000000000002")
	b.click(".card a.ref")
	b.shows(".card.caught", "Testx", "got nil, want an error", "Masks")
	b.click(".site.flaky")
	b.has(1, ".card.flaky")

	b.click(".brand")
	b.click("[data-status=survived]")
	b.has(1, ".map .mark")
	b.click("[data-status=unfired]")
	b.has(2, ".map .mark")
	b.click("[data-family=auth]")
	b.has(1, ".map .mark")
	b.do(chromedp.Reload())
	b.has(1, ".map .mark")
	b.has(3, ".chip[aria-pressed=true]")
	b.click("[data-status=unfired]")
	b.click(".empty button")
	b.has(7, ".map .mark")
}

func byKeyboard(t *testing.T, browser context.Context) {
	b := openReport(t, browser, eachStatus(), "")
	for _, step := range []string{"j survived", "n unfired", "j flaky", "j survived", "k flaky", "p unfired"} {
		key, status, _ := strings.Cut(step, " ")
		b.press(key)
		b.has(1, ".card:focus."+status)
	}
	b.shows(".diff", "allow(x)")
	b.press(kb.Escape)
	b.has(0, ".card")
	b.press(kb.Escape + "/auth")
	b.has(1, ".map .mark")
	b.has(1, "#search:focus")
	b.press(kb.Enter)
	b.has(1, ".card.unfired:focus")
	b.press(kb.Escape + kb.Escape + kb.Escape)
	b.has(7, ".map .mark")

	b.press("/" + kb.Tab + kb.Tab + kb.Tab + kb.ArrowRight + kb.ArrowRight)
	b.has(1, ".mark.timeout:focus-visible")
	b.press(kb.Enter)
	b.has(1, ".card.timeout:focus")
	b.press("1")
	b.press(kb.Tab + kb.Tab + kb.Enter)
	b.has(1, ".map .mark")
	b.press("t?")
	b.has(1, "[data-theme=dark] dialog[open]")
	b.press(kb.Escape + "t")
	b.has(0, "dialog")
}

func overlapping(t *testing.T, browser context.Context) {
	d := swept("a, b", mutant.Survived, mutant.Caught, mutant.Unfired, mutant.Flaky)
	outer := d.Sweep.Mutants[0]
	outer.MaskedBy = nil
	for i, span := range [][2]int{{5, 6}, {8, 14}, {0, 0}} {
		m := d.Sweep.Mutants[i+1]
		m.Line, m.Start, m.End = 1, outer.Start+span[0], outer.Start+span[1]
	}
	b := openReport(t, browser, d, "#mutant="+outer.ID)
	b.shows(".site.on", "deny(a, b)")
	b.has(4, "[data-line='0'] .mark")
	b.has(3, ".card .ref")
	b.press(kb.Escape)
	b.click(".site.caught")
	b.shows(".diff .ins", "deny(allow(a, b), b)")
	b.click(".line .mark.flaky")
	b.shows(".diff .ins", "allow(a, b)deny(a, b)")

	d.Sources = nil
	b = openReport(t, browser, d, "#mutant="+outer.ID)
	b.shows("main", "not found as it was measured", "allow(a, b)")
}

func gateAndScope(t *testing.T, browser context.Context) {
	d := eachStatus()
	r, alone := d.Sweep, 2
	r.Mutants[2].Known, r.Mutants[3].Lost, r.Mutants[4].Invariant = true, &mutant.Witness{Detector: "tests", Test: "TestGone"}, "only admins"
	r.Gate.Ratchet, r.Gate.Floors = &mutant.Score{Caught: 2, Scored: 4}, []mutant.Floor{{Path: "src/**", MinScore: 0.9, Score: *r.Score}}
	r.Invariants = []mutant.Invariant{{Name: "only admins", Mutants: []string{r.Mutants[4].ID}}}
	r.Detectors = []mutant.Detector{{Name: "corpus", Caught: 2, CaughtAlone: &alone, Fixtures: []mutant.Fixture{{Path: "idle.json"}}}}
	r.Exclusions = []mutant.Exclusion{{Source: "naysay.toml:3:1", Reason: "cannot happen", Mutants: []string{r.Mutants[5].ID}}}
	r.Controls, r.Tests = []mutant.Control{{Name: "canary", Passed: true}}, &mutant.Tests{Skipped: 1, SkippedNames: []string{"a: TestSlow"}}
	b := openReport(t, browser, d, "")
	b.do(chromedp.EmulateViewport(360, 700))
	b.shows(".outcome", "besides the 1 that the lock knows", "judges 2/4", "below its floor")
	for key, want := range map[string]string{"1": "Start here", "2": "known to the lock", "3": "NOT guarded", "4": "no mutant flips it", "5": "cannot happen", "6": "canary", "7": "a: TestSlow", "1j": "TestGone"} {
		b.press(key)
		b.shows("main", want)
		b.until("document.documentElement.scrollWidth <= innerWidth", "true")
	}
}

// firedByMany has a survivor that 14 tests fired, and another mutant of the same check.
func firedByMany() *Document {
	d := swept("x", mutant.Survived, mutant.Unfired, mutant.Caught)
	m := d.Sweep.Mutants[0]
	m.FiredBy, m.FiredByCount, m.CheckLine, d.Sweep.Mutants[1].CheckLine = nil, 14, 1, 1
	for i := range m.FiredByCount {
		m.FiredBy = append(m.FiredBy, fmt.Sprintf("TestLogin%02d", i+1))
	}
	return d
}

func searchByTest(t *testing.T, browser context.Context) {
	b := openReport(t, browser, firedByMany(), "")
	b.press("/testlogin14")
	b.has(1, ".map .mark")
	b.press(kb.Enter)
	b.has(1, ".card.survived")
}

func chipCounts(t *testing.T, browser context.Context) {
	d := swept("x", mutant.Survived, mutant.Survived, mutant.Caught, mutant.Caught, mutant.Caught)
	for i, operator := range []string{"refusal.scope", "refusal.call", "refusal.scope", "refusal.scope", "auth.compare"} {
		d.Sweep.Mutants[i].Operator = operator
	}
	b := openReport(t, browser, d, "")
	const chips = "[...document.querySelectorAll('.chip')].map(node => node.textContent).join(' ') + '.'"
	b.until(chips, "survived2 caught3 auth1 refusal4 call1 scope3.")
	b.click("[data-kind=scope]")
	b.has(3, ".map .mark")
	b.until(chips, "survived1 caught2 auth0 refusal3 call1 scope3.")
	b.click("[data-status=caught]")
	b.until(chips, "survived1 caught2 auth0 refusal2 call0 scope2.")
	b.press("/000000000003")
	b.until(chips, "survived0 caught1 auth0 refusal1 call0 scope1.")
	b.click(".filters .plain")
	b.has(5, ".map .mark")
}

func backAndForward(t *testing.T, browser context.Context) {
	b := openReport(t, browser, swept("x", slices.Repeat([]mutant.Status{mutant.Unfired}, 300)...), "#view=list")
	const position = "`(${Math.round(scrollY)})`"
	// The row is in the fourth batch, which a list that is drawn afresh does not have.
	const row = ".row:nth-child(180)"
	b.until("(scrollTo(0, document.body.scrollHeight), document.querySelectorAll('.row').length >= 200)", "true")
	b.eval(fmt.Sprintf("document.querySelector(%q).scrollIntoView({block: 'center'})", row))
	inList := b.eval(position)
	b.click(row)
	b.has(1, ".card")
	b.eval("scrollBy(0, 700)")
	inFile := b.eval(position)
	// This link is a bare "#", at which a browser scrolls to the top.
	b.eval("document.querySelector('.brand').click()")
	b.has(1, ".map")
	for _, step := range [][3]string{{"back", ".card", inFile}, {"back", row + ":focus", inList}, {"forward", ".card", inFile}} {
		b.eval("history." + step[0] + "()")
		b.has(1, step[1])
		b.until(position, step[2])
	}
}

func heldBack(t *testing.T, browser context.Context) {
	d := firedByMany()
	d.Sweep.Scope.Diff = &mutant.Diff{Outside: strings.Fields("a b c d e f g h i j k last.go")}
	b := openReport(t, browser, d, "")
	b.shows(".row.gap", "and 1 more mutant")
	b.click(".row.gap")
	b.shows(".card", "14 tests fired it and none noticed", "Same check")
	b.has(5, ".names code")
	b.shows(".names .more", "9 more")
	b.click(".names .more")
	b.has(14, ".names code")
	b.click(".card a.ref:has(.unfired)")
	b.has(1, ".card.unfired")
	b.press("7")
	b.shows("main", "k, last.go")

	d.Sweep.Mutants[0].FiredByCount = 300
	openReport(t, browser, d, "#mutant=000000000000").shows(".card", "names only the first 14 of the 300")
}

func fullScore(t *testing.T, browser context.Context) {
	d := swept("x", mutant.Caught, mutant.Excluded, mutant.Excluded)
	r := d.Sweep
	r.Gate.Passed, r.Gate.Floors = true, []mutant.Floor{{Path: "src", MinScore: 0.57, Score: *r.Score, Passed: true}}
	r.Exclusions = []mutant.Exclusion{{Source: "naysay.toml:3:1", Reason: "cannot happen", Mutants: []string{r.Mutants[1].ID, r.Mutants[2].ID}}}
	b := openReport(t, browser, d, "")
	b.shows(".figure", "100%", "not counting 2 excluded")
	b.shows(".words h1", "apart from 2 excluded")
	b.shows(".tick", "minimum 100%")
	b.shows(".gates", "with a minimum of 57%")
	b.click(".figure a")
	b.shows("main", "cannot happen")
}

func statusesExplained(t *testing.T, browser context.Context) {
	b := openReport(t, browser, eachStatus(), "")
	b.do(chromedp.EmulateViewport(360, 700))
	const visible = "[...document.querySelectorAll('.legend > div')].filter(node => node.checkVisibility()).map(node => node.textContent)"
	for _, view := range []string{"1", "2"} {
		b.press(view)
		b.has(8, ".legend > div")
		b.until(visible, "survivedThe edit changes what a test runs, but no test fails", "unviableIt does not build", "maskedA later check")
	}
	b.press("j")
	b.shows(".card", "The edit changes what a test runs, but no test fails")
	openReport(t, browser, forged("x"), "").until(visible, "unboundNo false value is refused")
}

func maskedAdvice(t *testing.T, browser context.Context) {
	d := eachStatus()
	d.Sweep.Mutants[2].MaskedBy.SameError = true
	b := openReport(t, browser, d, "#mutant=000000000002")
	b.shows(".advice", "both checks give the same error", "breaks only this rule", "its own error", "remove it, or exclude it")
}

func hostileText(t *testing.T, browser context.Context) {
	const hostile = "</script><script>document.title='owned'</script><!--<img src=x onerror=alert(1)><a href=\"javascript:alert(1)\">\u202e\x1b\xff"
	sweep := swept(hostile, mutant.Statuses...)
	sweep.Project = hostile
	for _, m := range sweep.Sweep.Mutants[3:] {
		m.File = "javascript:alert(1)//" + hostile
	}
	for _, d := range []*Document{sweep, forged(hostile), certified(hostile)} {
		b := openReport(t, browser, d, "")
		check := func(text string) {
			t.Helper()
			if !strings.Contains(text, "</script><script>document.title") || !strings.Contains(text, `\u202e`) || strings.ContainsAny(text, "\u202e\x1b") {
				t.Errorf("%q", text)
			}
			b.has(0, "img, .app script, [onerror], a:not([href^='#'])")
			b.until("document.title", "naysay")
		}
		check(b.everyView())
		for i := 0; d == sweep && i < 3; i++ {
			b.press("j")
			check(b.eval("document.querySelector('.card').innerText"))
		}
	}
}

func invalidRuns(t *testing.T, browser context.Context) {
	forge, proof := forged("x"), certified("x")
	forge.Forge.Valid, forge.Forge.Invalid = false, mutant.Invalidf(mutant.ControlFailed, "it accepts anything")
	proof.Certificate.Valid, proof.Certificate.Proved, proof.Certificate.Invalid = false, false, &prove.Reason{Name: "miscount"}
	sweep := stopped(swept("x", mutant.Caught, mutant.Survived, ""))
	sweep.Sweep.Invalid = mutant.Invalidf(mutant.BudgetSpent, "out of time").WithHint("raise the budget")
	for reason, d := range map[string]*Document{"budget-spent": sweep, "control-failed": forge, "miscount": proof} {
		b := openReport(t, browser, d, "")
		b.shows(".outcome", "INVALID RUN", reason)
		text := b.everyView()
		b.press("j")
		b.shows("[role=alert]", "INVALID RUN", reason)
		if found := regexp.MustCompile(`.*(%|\d/\d|passed|Passed|Proved|walked|forger).*`).FindString(text + b.eval("document.body.innerText")); found != "" {
			t.Errorf("%s: %s", reason, found)
		}
		b.has(0, ".shares, .chip .count")
	}
}

func damagedResults(t *testing.T, browser context.Context) {
	for text := range damaged {
		b := openReport(t, browser, decoded[*Document](t, json.Unmarshal, text), "#mutant=%E0&field=gone&view=constructor")
		b.shows("main", "This report has no")
		b.everyView()
		b.press("j")
	}
}

func forgeResult(t *testing.T, browser context.Context) {
	b := openReport(t, browser, forged("😀"), "")
	b.shows(".outcome", "1 forgery", "1 bound, 1 fail-open, 1 unbound, 1 free")
	for status, text := range map[string]string{"bound": `"sum"`, "fail-open": "0.5", "unbound": `"😀"`, "free": "null"} {
		b.shows(".site."+status, text)
	}
	b.has(4, ".site")
	b.click(".site.fail-open")
	b.shows(".card", "/sum/risk", "retype", "it becomes 😀")
	b.click(".tabs [href*=forgeries]")
	b.click(".edits a")
	b.has(1, ".card.fail-open")
}

func certificate(t *testing.T, browser context.Context) {
	d := certified("x")
	b := openReport(t, browser, d, "")
	b.shows("main", "Proved", "no lie passes x", "1,200", "anything of larger amounts", "trusting")
	b.shows(".tree .parts", "amount", "0 to 11", "12 states")
	b.click(".finding summary")
	b.shows(".finding", "9007199254740993")

	c := d.Certificate
	c.Proved, c.AcceptedDishonest, c.Counterexample, c.Reasons = false, 1, json.RawMessage(`{"amount":11}`), []prove.Reason{{Name: "counterexample"}}
	openReport(t, browser, d, "").shows("main", "Not proved", `"amount": 11`)
}

// large has 20,000 mutants: half in one file of 10,000 lines, and the rest in 500 files.
func large() *Document {
	var statuses []mutant.Status
	for i := range 10000 {
		statuses = append(statuses, []mutant.Status{mutant.Survived, mutant.Unfired, mutant.Caught}[min(i%10, 2)])
	}
	const text = `ctx, errors.New("the token has expired"), 401`
	d := swept(text, statuses...)
	for i := range 500 {
		part, name := swept(text, statuses[:20]...), fmt.Sprintf("pkg/p%03d/check.go", i)
		for _, m := range part.Sweep.Mutants {
			d.Sources[name], m.File, m.ID = part.Sources[m.File], name, fmt.Sprintf("f%03d%s", i, m.ID[4:])
			d.Sweep.Mutants = append(d.Sweep.Mutants, m)
			d.Sweep.Score.Add(m.Status)
		}
	}
	return d
}

func largeResult(t *testing.T, browser context.Context) {
	b := openReport(t, browser, large(), fmt.Sprintf("#mutant=%012x", 9000))
	const inSight = "(box => box.top > 0 && box.bottom < innerHeight)(document.querySelector('.card').getBoundingClientRect())"
	const few = "document.querySelectorAll('.app *').length < 20000"
	b.has(1, "[data-line='9000'] + .card")
	b.until(inSight+" && "+few, "true")
	b.eval("scrollTo(0, document.body.scrollHeight)")
	b.has(1, "[data-line='9999']")
	b.press("1")
	b.until(few, "true")
	b.until("(scrollTo(0, document.body.scrollHeight), document.querySelectorAll('.strip').length > 60)", "true")
	b.press("/p499")
	b.has(20, ".map .mark")
}

// BenchmarkThePage measures the time from an action until the next frame is drawn.
func BenchmarkThePage(b *testing.B) {
	d := large()
	text := written(b, "html", d)
	b.Run("write", func(b *testing.B) {
		for b.Loop() {
			written(b, "html", d)
		}
		b.ReportMetric(float64(len(text))/1e6, "MB")
	})
	browser := newBrowser(b)
	const frame = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
	hash := func(to string) string {
		return fmt.Sprintf("(history.pushState(null, '', %q), dispatchEvent(new Event('hashchange')), %s)", to, frame)
	}
	b.Run("load", func(b *testing.B) {
		tab := openPage(b, browser, text, "")
		for b.Loop() {
			tab.do(chromedp.Reload())
			tab.eval(frame)
		}
	})
	for _, c := range [][2]string{{"open-file", fmt.Sprintf("#mutant=%012x", 9000)}, {"filter-status", "#status=survived"}, {"filter-text", "#q=expired+p4"}} {
		b.Run(c[0], func(b *testing.B) {
			tab := openPage(b, browser, text, "")
			for b.Loop() {
				tab.eval(hash(c[1]))
				b.StopTimer()
				tab.eval(hash("#"))
				b.StartTimer()
			}
		})
	}
}

func strykersViewer(t *testing.T, browser context.Context) {
	viewer, err := os.ReadFile(filepath.Join(testtree.NodeModules(t), "mutation-testing-elements", "dist", "mutation-test-elements.js"))
	if err != nil {
		t.Fatal(err)
	}
	open := func(d *Document, hash string) *tab {
		report, _ := json.Marshal(written(t, "stryker", d))
		return openPage(t, browser, `<!doctype html><meta charset="utf-8"><body><script>`+string(viewer)+`</script><mutation-test-report-app></mutation-test-report-app><script>
			document.querySelector('mutation-test-report-app').report = JSON.parse(`+string(report)+`);
			const deep = (selector, root = document) => [...root.querySelectorAll('*')].flatMap(node => [...node.matches(selector) ? [node] : [], ...node.shadowRoot ? deep(selector, node.shadowRoot) : []]);
			const textOf = selector => deep(selector).map(node => node.textContent.replace(/\s+/g, ' ').trim()).join('|');
			</script>`, hash)
	}
	d := eachStatus()
	open(d, "").until("textOf('tbody td')", "40.00", "does not count 1 excluded and 1 unviable")
	b := open(d, "#mutant/src/a:b,c d.go")
	for _, m := range d.Sweep.Mutants {
		b.until(fmt.Sprintf("`(${deep('span[data-mutant-id=%q], span[mutant-id=%[1]q]').map(node => node.textContent).join('')})`", m.ID), "(deny(x))")
	}
	b = open(stopped(d), "")
	b.until("textOf('tbody td')", "INVALID RUN, no score (budget-spent)")
	if text := b.eval("textOf('tbody td')"); regexp.MustCompile(`\d\.\d\d`).MatchString(text) {
		t.Error(text)
	}
}
