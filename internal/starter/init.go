package starter

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
)

// InitOptions say what to write. If CI is set, Force applies only to the workflow, an existing config is kept,
// and the project is swept to pin its gaps, unless NoPin is set.
type InitOptions struct {
	CI, Force, NoPin bool
	Shards           int
}

// Init looks at the project, and writes its config and, on request, a lock and a workflow. The
// request's Skip goes in the config or, if that is kept, in the workflow.
func Init(ctx context.Context, request session.Request, o InitOptions) (*Result, error) {
	// The Action takes one argument from each line, and trims it.
	if strings.ContainsFunc(request.Skip, unicode.IsControl) || strings.HasSuffix(request.Skip, " ") {
		return nil, usage.Errorf("--skip %q has a control character or ends in a space, which a workflow would lose", request.Skip).
			WithHint(`write it as an escape, such as \n or \x20`)
	}
	result, blank := NewResult(), request
	blank.NoConfig = true // the config may be broken, and --force meant to replace it
	var p *plan
	outcome, err := session.Perform(ctx, "init", blank, func(ctx context.Context, sess *session.Session) (err error) {
		if p, err = planFiles(ctx, sess, o); err != nil {
			return err
		}
		return p.writeConfig(ctx, sess, result)
	})
	if err != nil {
		return nil, err
	}
	if result.Invalid = outcome.Invalid; outcome.Valid && o.CI {
		// This is a session of its own, so that it reads the config as the workflow will.
		request.Dir = p.root
		if result.Ratchet, err = pinGaps(ctx, request, !o.NoPin); err == nil {
			err = p.writeWorkflow(ctx, result)
		}
		if mistake, ok := errors.AsType[*usage.Error](err); ok {
			return nil, mistake
		} else if err != nil {
			result.Invalid = mutant.AsInvalid(err)
		}
	}
	if result.Valid = result.Invalid == nil; result.Valid {
		result.Next = NextSteps(result.Survey, p.workflow, result.Ratchet)
	}
	return result, nil
}

// A plan has the files that init is about to write.
type plan struct {
	// from is where naysay runs, and root is the config's root.
	from, root           string
	config, workflowFile draft
	// workflow is nil unless one was asked for.
	workflow *Workflow
}

// A draft is one of those files.
type draft struct {
	File
	path string
}

func (d draft) write(content []byte, result *Result) error {
	err := d.Save(d.path, content)
	if err == nil {
		result.Files = append(result.Files, d.File)
	}
	return err
}

func (p *plan) writeConfig(ctx context.Context, sess *session.Session, result *Result) error {
	result.Root = fspath.Relative(p.from, p.root)
	if err := survey(ctx, sess, &result.Survey); err != nil {
		return err
	}
	// A project that can have no workflow is refused before anything is written or swept.
	if p.workflow != nil {
		if _, err := p.workflow.Render(result.Survey); err != nil {
			return err
		}
	}
	return p.config.write(Config(result.Survey, sess.Asked.Skip), result)
}

// writeWorkflow writes it even if the gaps could not be pinned, since tests that fail here may pass in CI.
func (p *plan) writeWorkflow(ctx context.Context, result *Result) error {
	if action := result.Ratchet.action; action != "" {
		result.Files = append(result.Files, File{fspath.Relative(p.from, filepath.Join(p.root, config.LockName)), action})
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	p.workflow.Ratchet = result.Ratchet.On
	content, err := p.workflow.Render(result.Survey)
	if err != nil {
		return err
	}
	return p.workflowFile.write(content, result)
}

// planFiles moves the session to the config's root, and decides whether each file is created, replaced or kept. It
// loads the config if that is kept.
func planFiles(ctx context.Context, sess *session.Session, o InitOptions) (p *plan, err error) {
	p = &plan{from: sess.Dir, root: sess.Config.Root}
	sess.Dir, p.config.path = p.root, filepath.Join(p.root, config.FileName)
	drafts := []*draft{&p.config}
	if o.CI {
		top := git.Checkout{Dir: p.root, Procs: sess.Procs}.Top(ctx)
		if top == "" {
			return nil, usage.Errorf("a workflow goes at the top of a git repository, and git finds none at %s", p.root).WithHint("run `git init`, or leave out --ci")
		}
		if writesOver(sess, filepath.Join(p.root, config.LockName)) {
			return nil, takenByJSON(config.LockName)
		}
		p.workflow = &Workflow{Top: top, Dir: fspath.Relative(top, p.root), Shards: o.Shards, Version: sess.Version}
		p.workflowFile.path, drafts = filepath.Join(top, WorkflowPath), append(drafts, &p.workflowFile)
	}
	for _, d := range drafts {
		d.Path, d.Action = fspath.Relative(p.from, d.path), Replaced
		switch _, absent := os.Lstat(d.path); {
		case writesOver(sess, d.path):
			err = takenByJSON(d.Path)
		case absent != nil:
			d.Action = Created
		case d == &p.config && o.CI:
			d.Action = Kept
			sess.Config, err = config.Load(p.from)
		case !o.Force:
			err = d.Taken()
		}
		if err != nil {
			return nil, err
		}
	}
	if p.config.Action == Kept && sess.Asked.Skip != sess.Config.Sweep.Skip {
		p.workflow.Skip = sess.Asked.Skip
	}
	return p, nil
}

func takenByJSON(name string) error {
	return usage.Errorf("--json would replace %s", name).WithHint("give --json a file of its own")
}

// writesOver reports whether --json names the file at path, which need not exist yet.
func writesOver(sess *session.Session, path string) bool {
	return fspath.SameFile(sess.Output, path) || filepath.Base(sess.Output) == filepath.Base(path) && fspath.SameFile(filepath.Dir(sess.Output), filepath.Dir(path))
}
