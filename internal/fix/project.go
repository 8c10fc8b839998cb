package fix

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/fix/patch"
	"github.com/naysay/naysay/internal/lang"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/review/adversary"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/trial"
	"github.com/naysay/naysay/internal/workspace/scratch"
)

// A Project is what the search and the proof know of a project that has been swept. It outlasts the sweep's session.
type Project struct {
	// Top is the folder that holds the code, its tests and the config. Dir is where naysay runs.
	Top, Dir string
	// Swept is the sweep of the tests as they are, with any that have been proved since.
	Swept *mutant.Result

	request session.Request
	opened  *session.Project
	// since is when the first sweep ended. patchRoot is the folder from which a patch names files.
	since     time.Time
	patchRoot string
	// record is what those tests do with no mutant. It is nil until a proof needs it.
	record record
}

// NewProject returns the project of a session that has swept.
func NewProject(s *session.Session) *Project {
	p := &Project{Top: lang.RootOf(s.Config, s.Project.Subjects), Dir: s.Dir, Swept: s.Result, request: s.Asked, opened: s.Project, since: time.Now()}
	if fspath.Within(s.Config.Root, p.Top) {
		p.Top = s.Config.Root
	}
	// A sweep of the copy has no history to compare with, and no gate to pass.
	p.request.Budget, p.request.Progress, p.request.Notice, p.request.Diff, p.request.Ratchet = 0, nil, nil, "", false
	return p
}

// Session gives work a session in the project itself, in which the mutants have been found.
func (p *Project) Session(ctx context.Context, progress trial.Progress, work func(context.Context, *session.Session) error) error {
	request := p.request
	request.Progress = progress
	return perform(ctx, request, work)
}

// IsTest reports whether a path from Top is that of a test or a fixture.
func (p *Project) IsTest(path string) bool {
	whole := filepath.Join(p.Top, path)
	role := p.opened.Role(whole)
	return role == lang.Test || role != lang.Code && (p.opened.Config.IsFixture(whole) || adversary.LooksLikeTest(path))
}

// named returns a path from Top as the user sees it, from Dir.
func (p *Project) named(path string) string {
	return fspath.Relative(p.Dir, filepath.Join(p.Top, path))
}

// inPatch returns a path from Top as a patch has it.
func (p *Project) inPatch(path string) string {
	return fspath.Relative(p.patchRoot, filepath.Join(p.Top, path))
}

// A draft is a private copy of a project, in which tests are written and tried.
type draft struct {
	*Project
	in     scratch.Dir
	mirror *scratch.Mirror
	// base is what the copy always has besides the files on disk.
	base patch.Patch
	// outward has the project's own links that lead out of it.
	outward []string
}

func (p *Project) staysInside(path string) bool {
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != fs.ModeSymlink {
		return true
	}
	top, _ := filepath.EvalSymlinks(p.Top)
	end, err := filepath.EvalSymlinks(path)
	return err == nil && fspath.Within(top, end)
}

func (p *Project) newDraft(ctx context.Context, s *session.Session) (*draft, error) {
	// The copy has all of the project's own files, however many, and not links to the largest of them.
	own, err := patch.List(ctx, s.Procs, p.Top)
	if err != nil {
		return nil, err
	}
	snapshot, err := scratch.Snap(p.Top, scratch.Choices{Omit: []string{string(s.Temp)}, Needed: own})
	if err != nil {
		return nil, err
	}
	mirror, err := s.Temp.Mirror(snapshot, filepath.Join(s.NewFolder(), "c"))
	return &draft{Project: p, in: s.Temp, mirror: mirror, outward: slices.DeleteFunc(own, p.staysInside)}, err
}

// inCopy returns where the copy has a path of the user's.
func (d *draft) inCopy(path string) string {
	if !fspath.Within(d.Top, path) {
		return path
	}
	return d.mirror.Root + path[len(d.Top):]
}

// reset makes the copy equal to the project, with the base and then a change.
func (d *draft) reset(change patch.Patch) error {
	err := d.mirror.Restore()
	for _, c := range d.base.Then(change) {
		if path := filepath.Join(d.mirror.Root, c.Path); c.New == nil {
			err = cmp.Or(err, d.in.Remove(path))
		} else {
			err = cmp.Or(err, d.in.WriteFile(path, c.New, modeOf(path, c.NewMode())))
		}
	}
	return err
}

// open resets the copy, finds its mutants, and gives work a session there.
func (d *draft) open(ctx context.Context, change patch.Patch, work func(context.Context, *session.Session) error) error {
	if err := d.reset(change); err != nil {
		return err
	}
	request := d.request
	request.Dir, request.Copy, request.Patterns = d.inCopy(d.Dir), &session.Copy{Root: d.mirror.Root, Of: d.Top}, slices.Clone(request.Patterns)
	for i, pattern := range request.Patterns {
		if filepath.IsAbs(pattern) {
			request.Patterns[i] = d.inCopy(d.request.Resolve(pattern))
		}
	}
	return perform(ctx, request, work)
}

// perform finds the mutants and calls work. It returns work's error as it is.
func perform(ctx context.Context, request session.Request, work func(context.Context, *session.Session) error) error {
	var failure error
	result, err := session.Perform(ctx, "sweep", request, func(ctx context.Context, s *session.Session) error {
		if failure = s.Find(ctx); failure == nil {
			failure = work(ctx, s)
		}
		return nil // so that the session keeps its verdicts
	})
	if err == nil && !result.Valid {
		err = result.Invalid
	}
	return cmp.Or(context.Cause(ctx), failure, err)
}

// stops reports whether an error ends the whole run, and not just the attempt that met it.
func stops(err error) bool {
	_, refused := errors.AsType[*Refusal](err)
	return err != nil && !refused
}

// modeOf returns the permissions of a file, or the given ones if there is none.
func modeOf(path string, otherwise fs.FileMode) fs.FileMode {
	if info, err := os.Stat(path); err == nil {
		return info.Mode().Perm()
	}
	return otherwise
}
