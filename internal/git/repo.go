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
	return Checkout{r.top, r.procs}.runWith(ctx, r.env, args...)
}

// abs turns one of git's paths into one of the system's.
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
	answers, err := c.ask(ctx, "--show-toplevel", "--git-path index", "--git-path objects", "--is-shallow-repository")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, usage.Errorf("--diff needs git, which is not on the PATH").WithHint("install git, or sweep without --diff")
	}
	if exit, ok := errors.AsType[*proc.ExitError](err); ok {
		// Git's own words tell a missing repository from one that it distrusts.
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

// ask puts questions to rev-parse, which answers each with a line.
func (c Checkout) ask(ctx context.Context, questions ...string) ([]string, error) {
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
	// Some path holds a line break, and rev-parse has no other separator.
	var answers []string
	for _, question := range questions {
		answer, err := c.ask(ctx, question)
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

// nested returns the repository whose work tree is top, for listing its files.
// Everything is spelled out, since the environment may name the outer one.
func (r *repo) nested(ctx context.Context, top string) (*repo, error) {
	inner := &repo{top: top, procs: r.procs, env: []string{"GIT_DIR=" + filepath.Join(top, ".git"), "GIT_WORK_TREE=" + top}}
	dir, err := inner.run(ctx, "rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, err
	}
	inner.env = append(inner.env, "GIT_INDEX_FILE="+filepath.Join(strings.TrimSuffix(dir, "\n"), "index"))
	return inner, nil
}

// sandbox returns r with an empty index and an object folder of its own below
// temp. It still reads the user's objects, but adds none to them: a partial
// clone fetches what it lacks whenever it is read.
func (r *repo) sandbox(temp string) (*repo, error) {
	temp, err := filepath.Abs(temp)
	if err != nil {
		return nil, err
	}
	if temp, err = os.MkdirTemp(temp, "git"); err != nil {
		return nil, err
	}
	box := *r
	box.index, box.objects = filepath.Join(temp, "index"), filepath.Join(temp, "objects")
	box.env = slices.Concat(r.env, []string{"GIT_INDEX_FILE=" + box.index, "GIT_OBJECT_DIRECTORY=" + box.objects})
	info := filepath.Join(box.objects, "info")
	if err := os.MkdirAll(info, 0o700); err != nil {
		return nil, err
	}
	quoted := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(r.objects) + "\"\n"
	return &box, os.WriteFile(filepath.Join(info, "alternates"), []byte(quoted), 0o600)
}
