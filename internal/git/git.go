// Package git is the only door to git. It reads, and never writes, not even the index.
package git

import (
	"context"
	"strings"

	"github.com/naysay/naysay/internal/proc"
)

// A Checkout is a folder that may lie in a git work tree.
type Checkout struct {
	Dir   string
	Procs *proc.Family
}

func (c Checkout) run(ctx context.Context, args ...string) (string, error) {
	out, err := c.Procs.Output(ctx, proc.Command{
		Args: append([]string{"git", "--no-optional-locks"}, args...),
		Dir:  c.Dir,
		Env:  []string{"LC_ALL=C"},
	})
	return string(out), err
}

// State returns the commit checked out, and whether the tree differs from it.
// Where git cannot vouch for the tree, there is no commit and it is dirty.
func (c Checkout) State(ctx context.Context) (commit string, dirty bool) {
	head, err := c.run(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
	if err != nil {
		return "", true
	}
	// A folder that the surrounding repository ignores is no part of its commit.
	if tracked, err := c.run(ctx, "ls-tree", "HEAD"); err != nil || tracked == "" {
		return "", true
	}
	// The flags override settings with which a user hides changes.
	changes, err := c.run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	return strings.TrimSpace(head), err != nil || changes != ""
}
