//go:build chromium

package report

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/evidence/registry"
)

func TestTheRegistrysPage(t *testing.T) {
	const manifest = `{"vac_version": "0.1", "claim": {"capability": "CLAIM", "scope": "a toy", "limitations": ["made up"]},
		"subject": {"kind": "agent", "id": "toy", "version": {"v": "1"}},
		"protocol": {"issuer": "acme/toy", "issuer_commit": "COMMIT", "task": "x", "grading": "x", "control_policy": "x", "hashes": {"h": "x"}},
		"results": {"summary": {"n": 1, "accuracy_on_the_held_out_set_of_long_documents": 1}, "checks": [
			{"profile": "rows-aggregate-v1", "artifact": "rows.json", "recompute": {"n": {"op": "count"}}, "expect": {"n": 1}}]},
		"replay": {"issuer_commit": "COMMIT", "commands": ["./replay --with-a-very-long-option=COMMIT"], "expected": "x"}}`
	claiming := func(claim string) string {
		return strings.NewReplacer("CLAIM", claim, "COMMIT", strings.Repeat("c0ffee", 10)).Replace(manifest)
	}
	dir, err := filepath.EvalSymlinks(testtree.Write(t, map[string]string{
		"in/good/rows.json": "[{}]", "in/good/vac.json": claiming("It counts rows."), "in/bad/rows.json": "[]", "in/bad/vac.json": claiming("It is <b>perfect</b>."),
	}))
	if err == nil {
		_, err = bundle.Seal(filepath.Join(dir, "in/good"), nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	site := filepath.Join(dir, "site")
	if r, err := (registry.Place{Dir: site}).Build(t.Context(), nil, filepath.Join(dir, "in")); err != nil || len(r.Admitted) != 1 || len(r.Pending) != 1 {
		t.Fatalf("%+v, %v", r, err)
	}
	page, _ := os.ReadFile(filepath.Join(site, registry.PageName))
	b := openPage(t, newBrowser(t), string(page), "")
	b.do(chromedp.EmulateViewport(360, 700))
	b.click("summary")
	b.shows("nav", "admitted; partly unchecked", "refused")
	b.shows("#entry-0", "Admitted. Structural verification: PASS", "It counts rows.", "Download the bundle")
	b.shows("#pending-0", "Refused. Reasons: ", "unlisted-file", "It is <b>perfect</b>.")
	b.shows(".unbound", "Only the issuer's word", "accuracy_on")
	if bound := b.eval(`document.querySelector(".bound").innerText`); strings.Contains(bound, "accuracy") || !strings.Contains(bound, "from rows.json") {
		t.Errorf("under the numbers that follow from the rows: %s", bound)
	}
	if wider := b.eval(`document.documentElement.scrollWidth > innerWidth || [...document.querySelectorAll("body *")].some(n => n.getBoundingClientRect().right > 360)`); wider != "false" {
		t.Error("the page is wider than a phone")
	}
	links := strings.Fields(b.eval(`[...document.querySelectorAll("a")].map(a => a.getAttribute("href")).filter(to => to[0] != "#" || !document.querySelector(to)).join(" ")`))
	for _, link := range links {
		if _, err := os.Stat(filepath.Join(site, link)); err != nil || !filepath.IsLocal(link) || len(links) != 2 {
			t.Errorf("%s, among %q, is dead once the site is published by itself", link, links)
		}
	}
}
