package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace"
	"github.com/naysay/naysay/internal/workspace/scratch"
	"github.com/naysay/naysay/internal/workspace/workspacetest"
)

// newMirror returns a workspace with a mirror of a project that has one file and one installed package.
func newMirror(t *testing.T) workspace.Workspace {
	template := workspacetest.Template(t, testtree.Write(t, map[string]string{"a": "original", "node_modules/b": "original"}), sandbox.Options{})
	w, err := template.NewMirror(template.Sandbox.NewBox(workspacetest.Folder(template, "w")), "m", false)
	w.TempDir = workspacetest.Folder(template, "w/tmp")
	if err := errors.Join(err, w.Reset()); err != nil {
		t.Fatal(err)
	}
	return w
}

func TestResetUndoesEditsAndEmptiesTheTemporaryFolder(t *testing.T) {
	w := newMirror(t)
	look := func() string {
		var out strings.Builder
		if _, err := w.Exec(t.Context(), proc.Command{Args: []string{"sh", "-c", `cat a; ls "$TMPDIR"; touch "$TMPDIR/ left"`}, Dir: w.Mirror, Output: &out}); err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(out.String())
	}
	look()
	if err, got := w.Put(filepath.Join(w.Template.Root, "a"), []byte("edited")), look(); err != nil || got != "edited left" {
		t.Errorf("after Put: got %q, %v", got, err)
	}
	if err, got := w.Reset(), look(); err != nil || got != "original" {
		t.Errorf("after Reset: got %q, %v", got, err)
	}
}

func TestPutNeverChangesTheProject(t *testing.T) {
	mirrored := newMirror(t)
	for name, c := range map[string]struct {
		workspace workspace.Workspace
		want      error
	}{
		"a":              {mirrored.Template.InPlace(mirrored.Box), scratch.ErrOutside},
		"node_modules/b": {mirrored, scratch.ErrBelowLink},
	} {
		path := filepath.Join(mirrored.Template.Root, name)
		err := c.workspace.Put(path, []byte("edited"))
		if content, _ := os.ReadFile(path); !errors.Is(err, c.want) || string(content) != "original" || c.workspace.HasCopy(path) {
			t.Errorf("%s: got %v, and it now holds %q", name, err, content)
		}
	}
}
