// Package workspace owns the place where a trial runs.
//
// A [Template] describes a project, and the files that the weave replaces in
// it. A [Workspace] made from it is either a mirror, which is a private copy of
// the project, or the project's own folder. Either way it has a temporary
// folder. Package scratch does the copying, and guarantees that naysay never
// writes through a link or outside its own folder.
//
// # Where a sandbox goes
//
// A mirror keeps a test's relative writes away from the user's files, but
// nothing stops a test that writes to an absolute path or opens a connection.
// A sandbox that does belongs in this package alone. Every process of a trial
// is started by [Workspace.Exec] or [Workspace.Serve], and both get their final
// command from Workspace.command, which is the place to wrap it. If an overlay
// takes the place of the copy, [Workspace.InMirror], [Workspace.Put] and
// [Workspace.Restore] change with it.
//
// Two things elsewhere would not hold inside a PID namespace: proc.Server
// signals the process id that a forked child reports, and a child with a
// cleared environment finds its switch by its session id.
package workspace

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Workspace is where one trial at a time runs. Copies of the value refer to
// the same folders, so a caller may copy it to give a run another TempDir.
type Workspace struct {
	// Template is what the workspace was made from.
	Template *Template
	// Mirror is the root of the private copy. It is empty if the trial runs in the project's own folder.
	Mirror string
	// Home is a folder beside the mirror for naysay's own files, such as the
	// switch. Restore does not touch it. It is empty if Mirror is.
	Home string
	// TempDir is the TMPDIR of the trial's processes.
	TempDir string

	mirror *scratch.Mirror
}

// InMirror returns where a file of the project is in this workspace. The path
// is absolute. One that lies outside the project is returned as it is.
func (w Workspace) InMirror(path string) string {
	if w.Mirror == "" || !fspath.Within(w.Template.Root, path) {
		return path
	}
	return filepath.Join(w.Mirror, path[len(w.Template.Root):])
}

// HasCopy reports whether the workspace has its own copy of a file of the
// project. It has none if a link on the way leads back to the user's tree.
func (w Workspace) HasCopy(path string) bool {
	real, err := filepath.EvalSymlinks(w.InMirror(path))
	return err == nil && w.Mirror != "" && fspath.Within(w.Mirror, real)
}

// Put writes the mirror's version of a file of the project, which need not
// exist. It fails rather than write anywhere outside naysay's own folder.
func (w Workspace) Put(path string, content []byte) error {
	path = w.InMirror(path)
	mode := os.FileMode(0o755)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	in := w.Template.Scratch
	return cmp.Or(in.WriteFile(path, content, mode), in.Touch(path, mode, w.Template.nextEditTime()))
}

// Restore undoes all changes to the mirror, if there is one.
func (w Workspace) Restore() error {
	if w.mirror == nil {
		return nil
	}
	return w.mirror.Restore()
}

// Reset restores the mirror and empties the temporary folder.
func (w Workspace) Reset() error {
	in := w.Template.Scratch
	return cmp.Or(w.Restore(), in.Remove(w.TempDir), in.MkdirAll(w.TempDir))
}

// Exec runs a command of a trial to its end, as [proc.Family.Run] does.
func (w Workspace) Exec(ctx context.Context, c proc.Command) (proc.Result, error) {
	return w.Template.Procs.Run(ctx, w.command(c))
}

// Serve starts a process that will run many trials in this workspace, as [proc.Family.Serve] does.
func (w Workspace) Serve(ctx context.Context, c proc.Command) (*proc.Server, error) {
	return w.Template.Procs.Serve(ctx, w.command(c))
}

// command adapts a command to this workspace. The caller's own variables take precedence.
func (w Workspace) command(c proc.Command) proc.Command {
	if w.TempDir != "" {
		c.Env = slices.Concat([]string{"TMPDIR=" + w.TempDir}, c.Env)
	}
	return c
}
