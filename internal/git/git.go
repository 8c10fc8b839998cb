// Package git runs git for the rest of naysay. It never writes to the user's repository: where git needs
// to write an index or objects, it gets temporary ones.
package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/naysay/naysay/internal/proc"
)

// A Checkout is a folder that may lie in a git work tree.
type Checkout struct {
	Dir   string
	Procs *proc.Family
}

// settings turn off the user's options that could make git overlook an edit, run a program such as a hook,
// or leave files in the repository.
var settings = []string{
	"--no-optional-locks",
	"-c", "core.checkStat=default",
	"-c", "core.trustCtime=true",
	"-c", "core.ignoreStat=false",
	"-c", "core.untrackedCache=false",
	"-c", "core.fsmonitor=",
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "core.splitIndex=false",
	"-c", "core.safecrlf=false",
	"-c", "core.sparseCheckout=false",
	"-c", "index.sparse=false",
}

// environment resets the variables that would take precedence over our command-line flags.
var environment = []string{
	"LC_ALL=C", "GIT_DIFF_OPTS=",
	"GIT_LITERAL_PATHSPECS=0", "GIT_GLOB_PATHSPECS=0", "GIT_NOGLOB_PATHSPECS=0", "GIT_ICASE_PATHSPECS=0",
}

func (c Checkout) run(ctx context.Context, args ...string) (string, error) {
	return c.runWith(ctx, nil, "", args...)
}

// runWith gives git more variables, and a file as its standard input if input is set.
func (c Checkout) runWith(ctx context.Context, env []string, input string, args ...string) (string, error) {
	out, err := c.Procs.Output(ctx, proc.Command{
		Input: input,
		Args:  slices.Concat([]string{"git"}, settings, args),
		Dir:   c.Dir,
		Env:   slices.Concat(c.location(), environment, env),
	})
	return string(out), err
}

// location returns the user's GIT_DIR and related variables, but only if git needs them to find the
// repository. Otherwise they are dropped: inside a hook, GIT_DIR is set, and would make git treat Dir as
// the top of the work tree.
func (c Checkout) location() []string {
	for dir, _ := filepath.Abs(c.Dir); os.Getenv("GIT_WORK_TREE") == "" && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, ".git")) {
			return nil
		}
	}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool { return !proc.LocatesRepository(entry) })
}

// answeredNo reports whether git exited with status 1, which for a query means "no" and not a failure.
func answeredNo(err error) bool {
	exit, ok := errors.AsType[*proc.ExitError](err)
	return ok && exit.State == "exit status 1"
}

// State returns the commit checked out, and whether the tree differs from it. If git cannot tell, as
// outside a repository, commit is empty and dirty is true.
func (c Checkout) State(ctx context.Context) (commit string, dirty bool) {
	head, err := c.run(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return "", true
	}
	// The commit says nothing about a folder that has no tracked files, such as an ignored one.
	if tracked, err := c.run(ctx, "ls-tree", "HEAD"); err != nil || tracked == "" {
		return "", true
	}
	// The flags override settings with which a user hides changes.
	changes, err := c.run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	return strings.TrimSpace(head), err != nil || changes != ""
}

// Top returns the top of the work tree, or "" if there is none.
func (c Checkout) Top(ctx context.Context) string {
	if r, err := c.open(ctx); err == nil {
		return r.top
	}
	return ""
}

var commitID = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// FileAt returns the content of a file in a commit, or nil if it is not there. path is relative to Dir.
func (c Checkout) FileAt(ctx context.Context, commit, path string) []byte {
	if !commitID.MatchString(commit) {
		return nil
	}
	if content, err := c.run(ctx, "cat-file", "blob", commit+":./"+path); err == nil {
		return []byte(content)
	}
	return nil
}
