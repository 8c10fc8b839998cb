package starter

import (
	"context"
	"os"
	"path/filepath"

	"github.com/naysay/naysay/internal/config"
	"github.com/naysay/naysay/internal/files/fspath"
	"github.com/naysay/naysay/internal/git"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/usage"
)

// InitOptions say what to write. If CI is set, Force applies only to the workflow, and an existing config
// is kept.
type InitOptions struct {
	CI, Force bool
	Shards    int
}

// Init looks at the project, and writes its config and, on request, a workflow.
func Init(ctx context.Context, request session.Request, o InitOptions) (*Result, error) {
	result := NewResult()
	request.NoConfig = true // the config may be broken, and --force meant to replace it
	outcome, err := session.Perform(ctx, "init", request, func(ctx context.Context, sess *session.Session) error { return initialise(ctx, sess, o, result) })
	if err != nil {
		return nil, err
	}
	result.Valid, result.Invalid = outcome.Valid, outcome.Invalid
	return result, nil
}

// A draft is a file that init is about to write.
type draft struct {
	File
	path   string
	render func(Survey) ([]byte, error)
}

func initialise(ctx context.Context, sess *session.Session, o InitOptions, result *Result) error {
	from := sess.Dir
	sess.Dir, result.Root = sess.Config.Root, fspath.Relative(from, sess.Config.Root)
	drafts, workflow, err := planFiles(ctx, sess, from, o)
	if err != nil {
		return err
	}
	if err := survey(ctx, sess, &result.Survey); err != nil {
		return err
	}
	// Render every file before writing any, so that an error leaves nothing half done.
	contents := make([][]byte, len(drafts))
	for i, d := range drafts {
		if contents[i], err = d.render(result.Survey); err != nil {
			return err
		}
	}
	for i, d := range drafts {
		if err := d.Save(d.path, contents[i]); err != nil {
			return err
		}
		result.Files = append(result.Files, d.File)
	}
	result.Next = NextSteps(result.Survey, workflow)
	return nil
}

// planFiles decides whether each file is created, replaced or kept. It loads the config if that is kept.
func planFiles(ctx context.Context, sess *session.Session, from string, o InitOptions) (drafts []draft, workflow *Workflow, err error) {
	drafts = []draft{{path: filepath.Join(sess.Dir, config.FileName), render: func(s Survey) ([]byte, error) { return Config(s), nil }}}
	if o.CI {
		top := git.Checkout{Dir: sess.Dir, Procs: sess.Procs}.Top(ctx)
		if top == "" {
			return nil, nil, usage.Errorf("a workflow goes at the top of a git repository, and git finds none at %s", sess.Dir).WithHint("run `git init`, or leave out --ci")
		}
		workflow = &Workflow{Top: top, Dir: fspath.Relative(top, sess.Dir), Shards: o.Shards, Version: sess.Version}
		drafts = append(drafts, draft{path: filepath.Join(top, WorkflowPath), render: workflow.Render})
	}
	for i := range drafts {
		d := &drafts[i]
		d.Path, d.Action = fspath.Relative(from, d.path), Replaced
		switch _, absent := os.Lstat(d.path); {
		case writesOver(sess, d.path):
			err = usage.Errorf("--json would replace %s", d.Path).WithHint("give --json a file of its own")
		case absent != nil:
			d.Action = Created
		case i == 0 && o.CI:
			d.Action = Kept
			sess.Config, err = config.Load(from)
		case !o.Force:
			err = d.Taken()
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return drafts, workflow, nil
}

// writesOver reports whether --json names the file at path, which need not exist yet.
func writesOver(sess *session.Session, path string) bool {
	return fspath.SameFile(sess.Output, path) || filepath.Base(sess.Output) == filepath.Base(path) && fspath.SameFile(filepath.Dir(sess.Output), filepath.Dir(path))
}
