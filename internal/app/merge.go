package app

import (
	"context"

	"github.com/naysay/naysay/internal/evidence"
	"github.com/naysay/naysay/internal/mutant"
	"github.com/naysay/naysay/internal/report"
	"github.com/naysay/naysay/internal/session"
	"github.com/naysay/naysay/internal/session/shard"
	"github.com/naysay/naysay/internal/usage"
)

// Merge joins the results of shards. Only a receipt needs the source.
func Merge(ctx context.Context, request session.Request, files []string) (*mutant.Result, error) {
	var timing mutant.Timing
	result, err := session.Perform(ctx, "sweep", request, func(ctx context.Context, sess *session.Session) error {
		var parts []shard.Part
		for _, name := range files {
			document, err := report.Read(sess.Named(name), name)
			if err != nil {
				return err
			}
			if document.Sweep == nil {
				return usage.Errorf("%s is not the result of a sweep", name).WithHint("merge takes what `naysay sweep --shard I/N --json FILE` writes")
			}
			parts, sess.OtherInputs = append(parts, shard.Part{Name: name, Result: document.Sweep}), append(sess.OtherInputs, name)
		}
		err := shard.Merge(sess.Result, parts)
		if timing = sess.Result.Timing; err != nil || sess.Receipt == "" {
			return err
		}
		return evidence.IssueMerged(ctx, sess, parts[0].Shard)
	})
	if err == nil {
		result.Timing = timing
	}
	return result, err
}
