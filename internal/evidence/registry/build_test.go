package registry

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/evidence/bundle"
	"github.com/naysay/naysay/internal/proc"
)

const manifest = `{"vac_version": "0.1", "claim": {"capability": "x", "scope": "x", "limitations": ["x"]},
	"subject": {"kind": "agent", "id": "x", "version": {"v": "x"}},
	"protocol": {"issuer": "acme/toy", "issuer_commit": "x", "task": "x", "grading": "x", "control_policy": "x", "hashes": {"h": "x"}},
	"results": {"summary": {"n": 1}, "checks": [{"profile": "rows-aggregate-v1", "artifact": "rows.json", "recompute": {"n": {"op": "count"}}, "expect": {"n": 1}}]},
	"replay": {"issuer_commit": "x", "commands": ["x"], "expected": "x"}}`

// prelude defines the shell functions for a test's script. "clone" commits the bundle in a clone of some
// repository.
const prelude = `
	edit() { sed "$2" "$1" >edited; mv edited "$1"; }
	clone() { git -C in init -q; git -C in remote add origin "https://example.com/$1"; git -C in add .; git -C in -c user.name=n -c user.email=n@example.com commit -qm m; }
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// built builds a registry in "out" from the bundle "in/b", after running a script next to them.
func built(t *testing.T, script string) Place {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	top, err := filepath.EvalSymlinks(testtree.Write(t, map[string]string{"in/b/rows.json": "[{}]", "in/b/vac.json": manifest}))
	must(t, err)
	_, err = bundle.Seal(filepath.Join(top, "in", "b"), nil)
	must(t, err)
	p := Place{Dir: filepath.Join(top, "out"), Procs: proc.NewFamily()}
	t.Cleanup(p.Procs.Close)
	if got := outcome(p.Build(t.Context(), nil, filepath.Join(top, "in"))); got != "ok [toy/b]" {
		t.Fatal(got)
	}
	shell := exec.Command("sh", "-ec", prelude+script)
	shell.Dir = top
	if out, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return p
}

// outcome says in a line how a build or a check ended.
func outcome(r *Result, err error) string {
	switch {
	case err != nil:
		return "usage: " + err.Error()
	case r.OK:
		return fmt.Sprint("ok ", r.Admitted)
	case !r.Valid:
		return r.Invalid.Error()
	}
	text := "refused:"
	for _, reason := range r.Reasons {
		text += " " + reason.Name + " " + reason.Detail
	}
	return text
}

// expect compares with want, in which * matches any text.
func expect(t *testing.T, got, want string) {
	t.Helper()
	start, rest, _ := strings.Cut(want, "*")
	if !strings.HasPrefix(got, start) || !strings.Contains(got, rest) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestACheckAndABuildAfterAChange(t *testing.T) {
	const challenge = `edit out/registry.json 's/"challenges": \[/&{"by": "me"}/'; `
	for _, c := range []struct{ script, check, build string }{
		{"", "ok [toy/b]", "ok [toy/b]"},
		{"rm -r out", "usage: there is no registry.json", "no-evidence: no folder there has"},
		{"echo { >out/registry.json", "refused: registry-drift *unexpected EOF", "usage: *cannot be read, and may hold challenges"},
		{`edit out/registry.json '/registry_version/s/0.1/9/'`, `refused: registry-drift its registry_version is "9"`, `usage: *registry_version is "9"`},
		{"echo mine >out/index.html", "refused: registry-drift it is not what the bundles give", "usage: *is not a registry's page"},
		{"rm out/index.html; mkdir out/index.html", "refused: registry-drift", "tool-failed: *is a directory"},
		{`awk '{ printf "%s\r\n", $0 }' out/index.html >crlf; mv crlf out/index.html`, "refused: registry-drift *converted to CRLF", "ok"},
		{`printf '\357\273\277' | cat - out/registry.json >marked; mv marked out/registry.json`, "refused: registry-drift *byte-order mark", "ok"},
		{"echo >>$(echo out/files/*)", "refused: registry-drift it is not a copy of toy/b", "ok"},
		{`edit out/registry.json '/page_version/s/2/9/'`, "refused: registry-drift its page_version is 9", "usage: *page_version is 9"},
		{"touch vac.json", "ok", "usage: *is a bundle, and a registry inside it would make it invalid"},
		{"rm -r in", "refused: fetch-failed *no such file", "usage: *no such file"},
		{"rm -r in/b", "refused: fetch-failed its bundle is gone", "no-evidence: no folder there has"},
		{"echo >>in/b/vac.json", "refused: sha256-drift vac.json is not the file", "ok"},
		{"echo >>in/b/rows.json", "refused: fetch-failed *sha256-mismatch", "refused: sha256-mismatch"},
		{challenge + "echo >>in/b/rows.json", "refused: fetch-failed", "usage: the entry toy/b is no longer admitted"},
		{`touch text; edit out/registry.json 's,"../in"$,"../text",'`, "usage: *neither a folder nor a tar archive", "usage: *neither a folder nor a tar archive"},
		{"clone acme/toy", "refused: fetch-failed", "ok [toy/b]"},
		{"clone other/toy", "refused: *issuer-mismatch", `refused: issuer-mismatch *lies in a clone of "other/toy"`},
		{"clone acme/toy; echo >>in/b/vac.json", "refused: *mutable-ref", "refused: mutable-ref b/vac.json is not as it was committed"},
		{"echo broken >in/.git", "tool-failed: *in: not in a git work tree", "tool-failed: *in: not in a git work tree"},
	} {
		t.Run(c.script, func(t *testing.T) {
			p := built(t, c.script)
			expect(t, outcome(p.Check(t.Context(), nil)), c.check)
			expect(t, outcome(p.Build(t.Context(), nil, t.TempDir())), c.build)
		})
	}
}

func TestARebuildRemovesOnlyItsOwnStaleCopies(t *testing.T) {
	p := built(t, "echo >>in/b/vac.json; echo mine >out/files/0123456789abcdef.tar")
	expect(t, outcome(p.Build(t.Context(), []string{filepath.Dir(p.Dir)}, "")), "ok [toy/b]")
	if left, _ := os.ReadDir(filepath.Join(p.Dir, "files")); len(left) != 2 {
		t.Errorf("want the new copy and the file that no build made, but there are %v", left)
	}
}

func TestACheckOfNoBundlesIsNoPass(t *testing.T) {
	p := built(t, "echo >>in/b/rows.json")
	expect(t, outcome(p.Build(t.Context(), nil, "")), "refused: sha256-mismatch")
	expect(t, outcome(p.Check(t.Context(), nil)), "no-evidence: the registry admits no bundle")
}

func TestAnInterruptedCheckHasNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("enough"))
	expect(t, outcome(built(t, "").Check(ctx, nil)), "tool-failed: enough")
}
