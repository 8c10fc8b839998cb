// Package workspace owns the place where a trial runs.
//
// A [Template] describes a project, and the files that the weave replaces in
// it. A [Workspace] made from it is either a mirror, which is a private copy of
// the project, or the project's own folder. Either way it has a temporary
// folder. Package scratch does the copying, and guarantees that naysay never
// writes through a link or outside its own folder.
//
// Every process of a trial is started by [Workspace.Exec] or [Workspace.Serve], and so in the workspace's
// [sandbox.Box].
package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/sandbox"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Workspace is where one trial at a time runs. Copies of the value refer to
// the same folders, so a caller may copy it to give a run another TempDir.
type Workspace struct {
	// Template is what the workspace was made from.
	Template *Template
	// Box contains its processes.
	Box *sandbox.Box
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

// Original returns the user's file that a path in the mirror or in the box's private home folder stands for. Any
// other path is returned as it is.
func (w Workspace) Original(path string) string {
	if w.Mirror != "" && fspath.Within(w.Mirror, path) {
		return filepath.Join(w.Template.Root, path[len(w.Mirror):])
	}
	return w.Box.Original(path)
}

// Origin returns the user's file that a process of the workspace reaches by a path, which need not exist and may
// hold links and "..". It returns false for a file of naysay's own.
func (w Workspace) Origin(path string) (string, bool) {
	in := string(w.Template.Scratch)
	for range 2 {
		if w.mirror != nil {
			if original, mirrored := w.mirror.Origin(path); mirrored {
				return original, true
			}
		}
		if original := w.Box.Original(path); !fspath.Within(in, original) {
			return original, true
		}
		// naysay's own folders have links to the user's, such as one to each installed package.
		dir := path
		real, err := filepath.EvalSymlinks(dir)
		for err != nil && len(dir) > len(in) {
			dir = dir[:strings.LastIndexByte(dir, filepath.Separator)]
			real, err = filepath.EvalSymlinks(dir)
		}
		path = real + path[len(dir):]
	}
	return "", false
}

// Surrounds reports whether a path is in the mirror, or among the links that stand for the folders around the project.
func (w Workspace) Surrounds(path string) bool {
	if w.mirror == nil {
		return false
	}
	_, mirrored := w.mirror.Origin(path)
	return mirrored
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

// Restore undoes all changes to the mirror, if there is one, and those that the box has kept from the machine.
func (w Workspace) Restore() error {
	if w.mirror != nil {
		if err := w.mirror.Restore(); err != nil {
			return fmt.Errorf("mirroring the subject: %w", err)
		}
	}
	return w.Box.Reset()
}

// Reset restores the mirror and empties the temporary folder.
func (w Workspace) Reset() error {
	in := w.Template.Scratch
	return cmp.Or(w.Restore(), in.Remove(w.TempDir), in.MkdirAll(w.TempDir))
}

// NewFolder makes an empty folder that the workspace's processes may write to. Restore does not touch it.
func (w Workspace) NewFolder() (string, error) {
	dir := filepath.Join(w.Box.Dir, "t"+strconv.FormatInt(w.Template.folders.Add(1), 10))
	return dir, w.Template.Scratch.MkdirAll(dir)
}

// Exec runs a command of a trial to its end, as [proc.Family.Run] does.
func (w Workspace) Exec(ctx context.Context, c proc.Command) (proc.Result, error) {
	c, err := w.command(c)
	if err != nil {
		return proc.Result{}, err
	}
	return w.Template.Procs.Run(ctx, c)
}

// Serve starts a process that will run many trials in this workspace, as [proc.Family.Serve] does.
func (w Workspace) Serve(ctx context.Context, c proc.Command) (*proc.Server, error) {
	c, err := w.command(c)
	if err != nil {
		return nil, err
	}
	return w.Template.Procs.Serve(ctx, c)
}

// command adapts a command to this workspace. The caller's own variables take precedence.
func (w Workspace) command(c proc.Command) (proc.Command, error) {
	if w.TempDir != "" {
		c.Env = slices.Concat([]string{"TMPDIR=" + w.TempDir}, c.Env)
	}
	return w.Box.Contain(c)
}
