// Package workspacetest makes workspaces for tests.
package workspacetest

import (
	"path/filepath"
	"testing"

	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// Template returns a template for the project at root, with a scratch folder and a sandbox that last as long as
// the test. It fills in the options' folders.
func Template(t testing.TB, root string, options sandbox.Options) *workspace.Template {
	dir, err := scratch.NewDir()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(dir.Discard)
	options.Root, options.Project, options.Scratch, options.Dir = root, root, dir, filepath.Join(string(dir), "sandbox")
	template := &workspace.Template{Root: root, Scratch: dir, Procs: proc.NewFamily(), Sandbox: sandbox.New(options)}
	t.Cleanup(template.Sandbox.Close)
	return template
}

// Folder returns a path in a template's scratch folder.
func Folder(template *workspace.Template, name string) string {
	return filepath.Join(string(template.Scratch), name)
}
