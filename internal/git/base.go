package git

import (
	"context"
	"regexp"
	"strings"

	"github.com/naysay/naysay/internal/usage"
)

// mergeBase returns the merge base of ref and HEAD. In a full clone the first git command finds it; the
// others explain a failure, or check the answer of a shallow clone.
func (r *repo) mergeBase(ctx context.Context, ref string) (string, error) {
	if ref == "" || strings.HasPrefix(ref, "-") {
		return "", usage.Errorf("%q is not the name of a commit", ref).WithHint("name a branch, a tag or a commit, as in --diff origin/main")
	}
	out, failure := r.run(ctx, "merge-base", ref, "HEAD")
	base := strings.TrimSpace(out)
	if failure == nil && !r.shallow {
		return base, nil
	}
	head, err := r.commit(ctx, "HEAD")
	if answeredNo(err) {
		return "", usage.Errorf("the repository at %s has no commit yet", r.top).WithHint("commit first, or sweep without --diff")
	}
	if err != nil {
		return "", err
	}
	tip, err := r.commit(ctx, ref)
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil && r.shallow:
		return "", usage.Errorf("this shallow clone has no commit %q", ref).WithHint("%s", fetchHint(ref, true))
	case err != nil:
		return "", usage.Errorf("git knows no commit %q", ref).WithHint("check the name, or %s", fetchHint(ref, false))
	case answeredNo(failure) && r.shallow:
		return "", tooShallow(ref)
	case answeredNo(failure):
		return "", usage.Errorf("%s and HEAD have no merge base", ref).WithHint("name the branch that this one was started from")
	case failure != nil:
		return "", failure
	case base == tip || base == head:
		return base, nil
	}
	// In a shallow clone, a commit above the base that seems to have no parents marks missing history. The
	// true merge base may be in that history.
	cuts, err := r.run(ctx, "rev-list", "--max-parents=0", tip, head, "^"+base, "--")
	if err != nil {
		return "", err
	}
	if cuts != "" {
		return "", tooShallow(ref)
	}
	return base, nil
}

func (r *repo) commit(ctx context.Context, ref string) (string, error) {
	out, err := r.run(ctx, "rev-parse", "--verify", "--quiet", ref+"^{commit}")
	return strings.TrimSpace(out), err
}

func tooShallow(ref string) error {
	return usage.Errorf("this shallow clone does not reach the merge base of %s and HEAD", ref).WithHint("%s", fetchHint("HEAD", true))
}

var (
	ancestry   = regexp.MustCompile(`([~^]|@\{).*`)
	objectName = regexp.MustCompile(`^[0-9a-f]{40,64}$`)
)

// fetchHint returns the git command that makes ref available. It gives a full refspec, since a
// single-branch clone would not store another branch otherwise.
func fetchHint(ref string, shallow bool) string {
	command, then := "git fetch origin", ""
	if shallow {
		command = "git fetch --unshallow origin"
	}
	name := ancestry.ReplaceAllString(ref, "")
	branch, remote := strings.CutPrefix(strings.TrimPrefix(name, "refs/remotes/"), "origin/")
	switch {
	case name == "" || name == "@" || name == "HEAD":
	case objectName.MatchString(name):
		command += " " + name
	case remote:
		command += " " + branch + ":refs/remotes/origin/" + branch
	case strings.HasPrefix(name, "refs/"):
		command += " " + name + ":" + name
	default:
		command += " " + name + ":refs/remotes/origin/" + name
		then = " and use --diff origin/" + ref
	}
	if shallow {
		then += "; in GitHub Actions, give actions/checkout fetch-depth: 0"
	}
	return "run `" + command + "`" + then
}
