package git

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/proc"
	"github.com/naysay/naysay/internal/usage"
)

// A repo runs git at the root of a work tree. Its paths are absolute.
type repo struct {
	top, index, objects string
	// dir is the Checkout's folder, free of links.
	dir     string
	shallow bool
	env     []string
	procs   *proc.Family
}

func (r *repo) run(ctx context.Context, args ...string) (string, error) {
	return Checkout{r.top, r.procs}.runWith(ctx, r.env, "", args...)
}

// abs makes a path from git's output absolute.
func (r *repo) abs(path string) string { return filepath.Join(r.top, filepath.FromSlash(path)) }

// open finds the work tree around c.Dir.
func (c Checkout) open(ctx context.Context) (*repo, error) {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	answers, err := c.revParse(ctx, "--show-toplevel", "--git-path index", "--git-path objects", "--is-shallow-repository")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, usage.Errorf("--diff needs git, which is not on the PATH").WithHint("install git, or sweep without --diff")
	}
	if exit, ok := errors.AsType[*proc.ExitError](err); ok {
		// Quote git's message, which distinguishes a missing repository from one that fails
		// safe.directory.
		return nil, usage.Errorf("%s is not in a git work tree: %s", dir, strings.TrimPrefix(exit.Stderr, "fatal: ")).
			WithHint("run naysay in a git checkout, or sweep without --diff")
	}
	if err != nil {
		return nil, err
	}
	top, err := filepath.EvalSymlinks(answers[0])
	if err != nil {
		return nil, err
	}
	return &repo{
		top: top, index: resolve(dir, answers[1]), objects: resolve(dir, answers[2]),
		dir: dir, shallow: answers[3] == "true", procs: c.Procs,
	}, nil
}

// revParse runs git rev-parse with several queries, and returns one answer for each.
func (c Checkout) revParse(ctx context.Context, questions ...string) ([]string, error) {
	out, err := c.run(ctx, strings.Fields("rev-parse "+strings.Join(questions, " "))...)
	if err != nil {
		return nil, err
	}
	out = strings.TrimSuffix(out, "\n")
	if len(questions) == 1 {
		return []string{out}, nil
	}
	if answers := strings.Split(out, "\n"); len(answers) == len(questions) {
		return answers, nil
	}
	// An answer contains a line break, which is rev-parse's only separator. Ask one at a time.
	var answers []string
	for _, question := range questions {
		answer, err := c.revParse(ctx, question)
		if err != nil {
			return nil, err
		}
		answers = append(answers, answer...)
	}
	return answers, nil
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// nested returns the nested repository whose work tree is top, for listing its files. It sets all of git's
// location variables, since the inherited ones may name the outer repository.
func (r *repo) nested(ctx context.Context, top string) (*repo, error) {
	inner := &repo{top: top, procs: r.procs, env: []string{"GIT_DIR=" + filepath.Join(top, ".git"), "GIT_WORK_TREE=" + top}}
	dir, err := inner.run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	inner.env = append(inner.env, "GIT_INDEX_FILE="+filepath.Join(strings.TrimSuffix(dir, "\n"), "index"))
	return inner, nil
}

// withTempIndex returns a copy of r with an empty index and its own object folder below temp. The copy
// reads the user's objects but never adds to them, as a partial clone otherwise would by fetching missing
// objects.
func (r *repo) withTempIndex(temp string) (*repo, error) {
	temp, err := filepath.Abs(temp)
	if err != nil {
		return nil, err
	}
	if temp, err = os.MkdirTemp(temp, "git"); err != nil {
		return nil, err
	}
	private := *r
	private.index, private.objects = filepath.Join(temp, "index"), filepath.Join(temp, "objects")
	private.env = slices.Concat(r.env, []string{"GIT_INDEX_FILE=" + private.index, "GIT_OBJECT_DIRECTORY=" + private.objects})
	info := filepath.Join(private.objects, "info")
	if err := os.MkdirAll(info, 0o700); err != nil {
		return nil, err
	}
	quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(r.objects) + "\"\n"
	return &private, os.WriteFile(filepath.Join(info, "alternates"), []byte(quoted), 0o600)
}
