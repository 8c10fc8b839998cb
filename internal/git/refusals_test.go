package git

import (
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"

	"github.com/naysay/naysay/internal/checks/testtree"
	"github.com/naysay/naysay/internal/usage"
)

func refusal(t *testing.T, c Checkout, ref, message, hint string) *usage.Error {
	t.Helper()
	d, err := c.Diff(t.Context(), ref, t.TempDir())
	refused, ok := errors.AsType[*usage.Error](err)
	if !ok {
		t.Fatalf("got %+v, %v; want a usage error", d, err)
	}
	if !strings.Contains(refused.Message, message) || !strings.Contains(refused.Hint, hint) {
		t.Fatalf("got %q with the hint %q; want %q with %q", refused.Message, refused.Hint, message, hint)
	}
	return refused
}

func TestRefusals(t *testing.T) {
	testtree.Long(t)
	hash := strings.Repeat("a", 40)
	for name, c := range map[string]struct{ script, dir, ref, message, hint string }{
		"no repository":    {"", ".", "main", "is not in a git work tree: not a git repository", "without --diff"},
		"bare":             {"git init -q --bare", ".", "main", "is not in a git work tree", "checkout"},
		"no commit":        {"git init -q; touch a", ".", "main", "has no commit yet", "commit first"},
		"ignored":          {"base; mkdir ignored; touch ignored/a", "ignored", "base", "all look unchanged", "check-ignore"},
		"below ignored":    {"base; mkdir -p ignored/d; touch ignored/d/a", "ignored/d", "base", "all look unchanged", "check-ignore"},
		"content ignored":  {"base; mkdir d; echo '*' >d/.gitignore; touch d/a", "d", "base", "all look unchanged", "check-ignore"},
		"one file forced":  {"base; mkdir ignored; touch ignored/a; git add -f ignored", "ignored", "base", "all look unchanged", "check-ignore"},
		"unknown branch":   {"base", ".", "dev~2", `no commit "dev~2"`, "`git fetch origin dev:refs/remotes/origin/dev` and use --diff origin/dev~2"},
		"unknown upstream": {"base", ".", "origin/a/b", `no commit "origin/a/b"`, "`git fetch origin a/b:refs/remotes/origin/a/b`"},
		"unknown tag":      {"base", ".", "refs/tags/v1", "no commit", "`git fetch origin refs/tags/v1:refs/tags/v1`"},
		"unknown hash":     {"base", ".", hash, "no commit", "`git fetch origin " + hash + "`"},
		"a tree":           {"base", ".", "base^{tree}", "no commit", "check the name"},
		"a range":          {"base", ".", "base..main", "no commit", "check the name"},
		"an option":        {"base", ".", "--all", `"--all" is not the name of a commit`, "origin/main"},
		"empty":            {"base", ".", "", "is not the name of a commit", "origin/main"},
		"unrelated":        {"base; git checkout -q --orphan new; touch a; commit", ".", "base", "have no merge base", "started from"},
	} {
		t.Run(name, func(t *testing.T) {
			_ = refusal(t, checkout(t, c.script, c.dir), c.ref, c.message, c.hint)
		})
	}
}

func TestGitIsMissing(t *testing.T) {
	c := checkout(t, "base", ".")
	t.Setenv("PATH", t.TempDir())
	_ = refusal(t, c, "base", "needs git", "install git")
}

const upstream = `mkdir up; cd up; base; echo 1 >one; commit; git checkout -qb topic; echo t >t; commit
	git checkout -q main; echo 2 >two; commit
	clone() { git clone -q -b topic "$@" "file://$PWD" ../down; }
`

func TestAShallowCloneIsToldWhatToFetch(t *testing.T) {
	testtree.Long(t)
	for name, c := range map[string]struct{ script, ref, message, want string }{
		"ref not fetched": {"clone --depth 1", "origin/main", `shallow clone has no commit "origin/main"`, ">t"},
		"no parent":       {"clone --depth 1", "HEAD~1", `shallow clone has no commit "HEAD~1"`, ">t"},
		"base cut off":    {"clone --depth 1 --no-single-branch", "origin/main", "does not reach the merge base", ">t"},
		// Both branches reach the first commit by a short path, and the true merge base only by a long
		// one.
		"an older base in reach": {`git checkout -q topic; echo u >u; commit
			for b in main topic; do git update-ref refs/heads/$b $(git commit-tree -m m -p $b -p base $b^{tree}); done
			clone --depth 2 --no-single-branch; git -C ../down merge-base origin/main HEAD`, "origin/main", "does not reach the merge base", ">t; >u"},
	} {
		t.Run(name, func(t *testing.T) {
			co := checkout(t, upstream+c.script, "down")
			hint := refusal(t, co, c.ref, c.message, "git fetch --unshallow origin").Hint
			args := strings.Fields(strings.Split(hint, "`")[1])
			fetch := exec.Command(args[0], args[1:]...)
			fetch.Dir, fetch.Stderr = co.Dir, t.Output()
			must(t, fetch.Run())
			if got := summary(diff(t, co, c.ref)); got != c.want {
				t.Errorf("after %s: got %q, want %q", args, got, c.want)
			}
		})
	}
}

func TestAShallowCloneThatIsDeepEnough(t *testing.T) {
	c := checkout(t, upstream+"clone --depth 2 --no-single-branch", "down")
	for _, ref := range []string{"origin/main", "HEAD~1"} {
		if got := summary(diff(t, c, ref)); got != ">t" {
			t.Errorf("%s: got %q", ref, got)
		}
	}
}

func TestAFailureOfGitIsNoEmptyDiff(t *testing.T) {
	for script, want := range map[string]string{
		"echo junk >.git/index": "index file",
		"rm -f .git/objects/$(git rev-parse base:f | sed 's,..,&/,'); echo x >f": "unable to read",
	} {
		c := checkout(t, "base;"+script, ".")
		if d, err := c.Diff(t.Context(), "base", t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %+v, %v; want %q", script, d, err, want)
		}
	}
}

func TestAnInterruptIsNoUsageError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := checkout(t, "base", ".").Diff(ctx, "base", t.TempDir()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
