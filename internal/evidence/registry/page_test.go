//go:build chromium

package registry

import (
	"encoding/json"
	"html"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/evidence/bundle"
)

func TestAnIssuersTextStaysTextInABrowser(t *testing.T) {
	const hostile = "</pre></td><script>document.title='ran'</script><img src=x>\u202e"
	quoted, _ := json.Marshal(hostile)
	dir := testtree.Write(t, map[string]string{
		"javascript:alert(1)/rows.json": "[{}]",
		"javascript:alert(1)/vac.json": strings.ReplaceAll(`{"vac_version": "0.1", "claim": {"capability": X, "scope": X, "limitations": [X]},
			"subject": {"kind": "agent", "id": X, "version": {"v": X}},
			"protocol": {"issuer": X, "issuer_commit": X, "task": X, "grading": X, "control_policy": X, "hashes": {"h": X}},
			"results": {"summary": {X: 1}, "checks": [{"profile": "rows-aggregate-v1", "artifact": "rows.json", "recompute": {"n": {"op": "count"}}, "expect": {"n": 1}}]},
			"replay": {"issuer_commit": X, "commands": [X], "expected": X}}`, "X", string(quoted)),
	})
	if _, err := bundle.Seal(filepath.Join(dir, "javascript:alert(1)"), nil); err != nil {
		t.Fatal(err)
	}
	if result, err := (Place{Dir: dir}).Build(t.Context(), nil, dir); err != nil || !result.OK {
		t.Fatalf("%+v, %v", result, err)
	}
	out, err := exec.Command("chromium", "--headless", "--no-sandbox", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir="+t.TempDir(), "--dump-dom", "file://"+escape(filepath.Join(dir, PageName))).Output()
	dom := string(out)
	if shown := strings.Count(html.UnescapeString(dom), visible(hostile)); err != nil || shown < 7 {
		t.Fatalf("the text is shown %d times: %v\n%s", shown, err, dom)
	}
	for _, live := range []string{"<script", "<img", "\u202e", `href="javascript:`, "<title>ran"} {
		if strings.Contains(dom, live) {
			t.Errorf("the page has %q", live)
		}
	}
}
