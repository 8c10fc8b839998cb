package evidence

import (
	"context"

	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/session"
)

// IssueMerged writes the receipt for merged shards. It fails unless they measured exactly this checkout.
func IssueMerged(ctx context.Context, sess *session.Session, s *mutant.Shard) error {
	r := sess.Result
	sess.Quick, sess.Asked.Patterns = r.Scope.Quick, s.Asked.Patterns
	planned, err := PlanReceipt(ctx, sess)
	if err != nil {
		return err
	}
	tracked, err := session.MerkleRoot(planned.tree.Top, planned.tree.Tracked)
	if err != nil {
		return err
	}
	facts := []struct {
		holds bool
		fault string
	}{
		{r.Subject.Commit == planned.source.Commit, "another commit"},
		{s.Tracked == tracked, "other content in the tracked files"},
		{s.Untracked == "", "sources, tests or a config that are not in the commit"},
		{s.Dir == planned.source.Dir, "the folder " + s.Dir + " of the repository"},
	}
	for _, fact := range facts {
		if !fact.holds {
			return mutant.Invalidf(mutant.ShardsDiffer, "a receipt is about this checkout, and the shards measured %s", fact.fault).
				WithHint("merge where the shards ran, in a clean checkout of their commit; or without --receipt")
		}
	}
	if err := planned.CheckTracked(r); err != nil {
		return err
	}
	r.Subject.Dirty, planned.asked, planned.naysay = false, s.Asked, s.Naysay
	return planned.Issue(ctx, sess)
}
