package javascript

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// shadowed is a project with one entry of each kind in its node_modules.
func shadowed(t *testing.T) *part {
	root := testtree.Write(t, map[string]string{
		"node_modules/plain/index.js": "", "node_modules/@scope/member/index.js": "",
		"node_modules/.bin/eslint": "", "node_modules/.bin/shim": "",
	})
	if err := os.Symlink("../plain/index.js", filepath.Join(root, "node_modules/.bin/link")); err != nil {
		t.Fatal(err)
	}
	in := &pkg{dir: root}
	return &part{
		subject: &subject{node: &node{}, Options: lang.Options{Scratch: scratch.Dir(os.TempDir()), WorkTree: func(path string) string { return path }}, layout: &layout{packages: []*pkg{in}}},
		stage:   &lang.Stage{Root: root}, key: "js", plans: map[*pkg]plan{in: {linters: []string{"eslint"}}},
	}
}

func trialIn(p *part, home, mirror string) trial.Trial {
	return trial.Trial{Workspace: workspace.Workspace{Template: &workspace.Template{Root: p.stage.Root}, Home: home, Mirror: mirror}}
}

func wantFailureAt(t *testing.T, err error, path string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), path+": ") {
		t.Errorf("got %v, want a failure at %s", err, path)
	}
}

// With an entry missing, the tests would find the user's own copy, or none.
func TestAShadowThatLacksAnEntryIsAnError(t *testing.T) {
	for _, entry := range []string{"plain", "@scope/member", ".bin/eslint", ".bin/shim", ".bin/link"} {
		p, home := shadowed(t), t.TempDir()
		taken := filepath.Join(p.shadowOf(p.packages[0], home), entry)
		if err := os.MkdirAll(taken, 0o755); err != nil {
			t.Fatal(err)
		}
		run := &lang.Run{Trial: trialIn(p, home, t.TempDir())}
		wantFailureAt(t, p.equip(run), taken)
		// The next trial in that mirror must hear of it too.
		wantFailureAt(t, p.equip(run), taken)
	}
}

func TestAShimThatCannotBeReadIsAnError(t *testing.T) {
	gone := filepath.Join(t.TempDir(), "gone")
	wantFailureAt(t, shadowed(t).shadowShim(gone, filepath.Join(t.TempDir(), "shim"), ""), gone)
}

func TestAMirrorThatCannotBeLinkedIsAnError(t *testing.T) {
	const outside = "/outside/the/scratch/folder"
	p := shadowed(t)
	if err := p.linkShadows(trialIn(p, t.TempDir(), outside)); err == nil || !strings.Contains(err.Error(), outside) {
		t.Errorf("got %v, want a failure at %s", err, outside)
	}
}
